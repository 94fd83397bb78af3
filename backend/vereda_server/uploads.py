"""Files that users have sent, before a job reads them."""

from collections.abc import Sequence

from vereda.errors import UnsuitableInput
from vereda_server.access import Access
from vereda_server.errors import Conflict
from vereda_server.models import Upload
from vereda_server.site import ProjectFiles


def received(files: ProjectFiles, upload: Upload) -> int:
    return files.upload(upload.id).stat().st_size


def whole_uploads(access: Access, upload_ids: Sequence[int]) -> list[Upload]:
    uploads = [access.get(Upload, upload_id) for upload_id in upload_ids]
    names: set[str] = set()
    for upload in uploads:
        if (size := received(access.files, upload)) != upload.size:
            raise Conflict(
                f"Only {size:,} of {upload.size:,} bytes of {upload.filename} have come."
            )
        if upload.filename.casefold() in names:
            raise UnsuitableInput(f"Two of the files are called {upload.filename}. Rename one.")
        names.add(upload.filename.casefold())
    return uploads
