"""The Celery tasks that belong to the installation. Each may be delivered twice or never."""

from celery import shared_task
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from planning.branches.models import User
from restock.backups.daily import back_up_if_due
from restock.celery import BACKUP_TASK, HEARTBEAT_TASK
from restock.models import Heartbeat

RESET_TASK = "mail.password_reset"


@shared_task(name=HEARTBEAT_TASK)
def heartbeat(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"at": timezone.now()})


@shared_task(name=BACKUP_TASK)
def back_up_daily() -> None:
    back_up_if_due()


@shared_task(name=RESET_TASK)
def mail_reset_link(user_id: int) -> None:
    user = User.objects.get(pk=user_id)
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    context = {"user": user, "link": settings.BASE_URL + reverse("password-reset", args=parts)}
    with translation.override(user.language or settings.LANGUAGE_CODE):
        send_mail(_("Your ReStock password"), render_to_string("password_reset/mail.txt", context), None, [user.email])
