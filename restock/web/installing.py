"""What lets a phone put ReStock on its home screen. None of it holds anything of the restaurant's."""

from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import path, reverse
from django.views.decorators.http import require_safe

ICONS = (("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable"))


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"icons/{name}.png"), "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for name, side, purpose in ICONS
    ]
    described = {
        "name": "ReStock",
        "id": reverse("today"),
        "start_url": reverse("today"),
        "display": "standalone",
        "theme_color": "#14382b",
        "background_color": "#f6f3eb",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@login_not_required
@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """A service worker controls only the pages under its own address, so this one cannot be served from /static/."""
    return HttpResponse(Path(str(finders.find("js/offline-worker.js"))).read_bytes(), content_type="text/javascript")


@login_not_required
@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    return render(request, "offline.html")


urlpatterns = [
    path("manifest.webmanifest", manifest, name="manifest"),
    path("worker.js", worker, name="offline-worker"),
    path("offline/", offline, name="offline"),
]
