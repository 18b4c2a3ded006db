from django.apps import AppConfig


class InvoicesConfig(AppConfig):
    name = "planning.invoices"

    def ready(self) -> None:
        from planning.invoices.selectors import why_held
        from planning.orders import holds

        holds.register(why_held)
