from django.db import models

from planning.branches.models import Branch, User

LONGEST_HEADER = 200


class Mailbox(models.Model):
    """One folder on a mail server, read into one branch. The row is also the job."""

    branch = models.OneToOneField(Branch, models.PROTECT, related_name="+")
    owner = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Who gave the password. Empty once they leave."
    )
    host = models.CharField(max_length=253)
    port = models.PositiveIntegerField()
    username = models.CharField(max_length=254)
    encrypted_password = models.TextField(editable=False)
    folder = models.CharField(max_length=200)

    # The position. A message's UID means something only while the folder keeps its UIDVALIDITY.
    uid_validity = models.PositiveBigIntegerField()
    last_uid = models.PositiveBigIntegerField(default=0, help_text="Every message up to this one is dealt with.")
    backlog_uid = models.PositiveBigIntegerField(help_text="Messages up to this one were there from the start.")
    backlog_since = models.DateField(help_text="Of those, the ones that came before this day are not read.")
    trying_uid = models.PositiveBigIntegerField(default=0)
    tries = models.PositiveSmallIntegerField(default=0, help_text="At `trying_uid`, counted before each begins.")
    connected_at = models.DateTimeField()
    read_at = models.DateTimeField(null=True, help_text="When nothing was last left to read.")

    cause = models.TextField(blank=True, help_text="Why the last try failed.")
    needs_owner = models.BooleanField(default=False, help_text="Waiting will not mend it.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    # The attempt is the lease's token. Both times are on the server's clock.
    due_at = models.DateTimeField()
    attempt = models.PositiveBigIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "mailboxes"

    def __str__(self) -> str:
        return f"{self.username} ({self.folder})"


class Message(models.Model):
    """What became of one message. Its text is never kept."""

    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="messages")
    digest = models.CharField(max_length=64, help_text="Of its bytes, which outlast a change of its UID.")
    at = models.DateTimeField(help_text="When it was read.")
    sender = models.CharField(max_length=LONGEST_HEADER, blank=True)
    subject = models.CharField(max_length=LONGEST_HEADER, blank=True)
    drafts = models.PositiveSmallIntegerField(default=0)
    skipped = models.JSONField(
        default=list, help_text="Pairs of a file's name and the reason. No name means all of it."
    )

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["mailbox", "digest"], name="a_message_is_read_once")]

    def __str__(self) -> str:
        return self.subject or "No subject"
