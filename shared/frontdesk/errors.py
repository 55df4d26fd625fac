"""Errors that a caller can act on. The API turns each into a problem document."""


class FrontdeskError(Exception):
    status = 500
    title = "Internal error"
    retry_after: int | None = None

    def __init__(self, detail: str, *, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.retry_after = retry_after or self.retry_after


class ConfigurationError(FrontdeskError):
    title = "Not configured correctly"


class Malformed(FrontdeskError):
    status = 400
    title = "Malformed request"


class Unauthenticated(FrontdeskError):
    status = 401
    title = "Not signed in"


class Forbidden(FrontdeskError):
    status = 403
    title = "Not allowed"


class NotFound(FrontdeskError):
    status = 404
    title = "Not found"


class WrongState(FrontdeskError):
    status = 409
    title = "Not possible now"


class Busy(FrontdeskError):
    status = 409
    title = "Busy"
    retry_after = 1


class TooLarge(FrontdeskError):
    status = 413
    title = "Too large"


class InvalidRequest(FrontdeskError):
    status = 422
    title = "Invalid request"


class StaleButton(InvalidRequest):
    title = "Stale button"


class RateLimited(FrontdeskError):
    status = 429
    title = "Too many messages"


class IssuerUnreachable(FrontdeskError):
    status = 503
    title = "Cannot check the token"
    retry_after = 5
