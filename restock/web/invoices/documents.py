"""Serving an invoice's files to its branch. A browser is shown only pictures that ReStock has drawn itself."""

import mimetypes
from pathlib import PurePath

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from planning.invoices import storage
from planning.invoices.models import DraftFile
from planning.invoices.reading.files import page_picture
from planning.invoices.reading.result import UnreadableError
from restock.web.request import BranchRequest

# The browser keeps a copy, and asks before each use, so that whoever has left the branch is refused.
HEADERS = {"Cache-Control": "private, no-cache", "Cross-Origin-Resource-Policy": "same-origin"}
INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}
EXTENSIONS = {"application/xml": ".xml", "image/webp": ".webp"}


@require_safe
def download(request: BranchRequest, pk: int) -> HttpResponse:
    """Its extension is that of what it holds, whatever its sender called it."""
    file = _find(request, pk)
    media_type = file.document.media_type
    name = PurePath(file.name).stem + (EXTENSIONS.get(media_type) or mimetypes.guess_extension(media_type) or "")
    headers = HEADERS | INERT | {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(storage.contents(file.document), "application/octet-stream", headers=headers)


@require_safe
def picture(request: BranchRequest, pk: int, page: int) -> HttpResponse:
    document = _find(request, pk).document
    tag = f'"{document.digest}-{page}"'
    if not (response := get_conditional_response(request, etag=tag)):
        try:
            response = HttpResponse(page_picture(storage.contents(document), page), "image/jpeg")
        except (UnreadableError, storage.MissingFileError) as error:
            raise Http404 from error
    for name, value in (HEADERS | {"ETag": tag}).items():
        response[name] = value
    return response


def _find(request: BranchRequest, pk: int) -> DraftFile:
    return get_object_or_404(DraftFile.objects.select_related("document"), draft__branch=request.branch, pk=pk)
