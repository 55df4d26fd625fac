from typing import Any

from frontdesk import Action, ActionResult, Domain, Tracker

from ...actions.catalogue import PRODUCTS


class GetProduct(Action):
    name = "action_get_product"

    async def run(self, tracker: Tracker, domain: Domain, **kwargs: Any) -> ActionResult:
        product = PRODUCTS[kwargs["args"]["product"]]
        about = product.about[tracker.language]
        return ActionResult(
            slots={"product_about": about, "product_price": product.price, "in_stock": product.stock > 0}
        )
