"""What a customer thought of an answer."""

from __future__ import annotations

from pydantic import BaseModel


class Feedback(BaseModel):
    """It is stored with the turn that it is about, so add fields with defaults and never rename one."""

    message_id: str | None = None
    helpful: bool | None = None
    rating: int | None = None
    comment: str | None = None
    changes: int = 0

    @property
    def verdict(self) -> tuple[str, ...] | None:
        """What it counts as in reports."""
        return None if self.helpful is None else ("helpful" if self.helpful else "unhelpful",)
