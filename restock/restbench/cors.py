"""The game has no sign-in and no cookie, so any page may call it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def allow_any_origin(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = HttpResponse(status=204) if request.method == "OPTIONS" else get_response(request)
        for allowed in ("Origin", "Methods", "Headers"):
            response[f"Access-Control-Allow-{allowed}"] = "*"
        return response

    return respond
