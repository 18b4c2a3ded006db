from django.apps import AppConfig


class MailboxesConfig(AppConfig):
    name = "planning.mailboxes"

    def ready(self) -> None:
        from planning.branches.access import Right
        from planning.branches.delegations import ends_without
        from planning.mailboxes.services import end_authority

        ends_without(Right.OWN, end_authority)
