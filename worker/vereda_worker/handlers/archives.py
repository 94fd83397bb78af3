from sqlalchemy import select

from vereda_server import quotas
from vereda_server.access import open_project
from vereda_server.archives.importing import Import
from vereda_server.archives.reading import Archive
from vereda_server.archives.writing import write_archive
from vereda_server.jobs.archive_requests import ExportProject, ImportProject
from vereda_server.models import Job, User
from vereda_server.storage.disk import bytes_in
from vereda_worker.run import Run


def export_project(run: Run, request: ExportProject) -> None:
    path = run.files.archive(run.job.id)
    exports = select(Job.id).filter_by(project_id=run.job.project_id, kind=request.kind)
    with run.site.session() as session:  # no quota counts them, so they must not pile up
        for ended in session.scalars(exports.where(Job.finished_at.is_not(None))):
            run.files.archive(ended).unlink(missing_ok=True)
    write_archive(run.site, run.job.project_id, path, run.context)
    with run.finishing():
        run.outcome = {"download": f"archives/{run.job.id}", "bytes": path.stat().st_size}


def import_project(run: Run, request: ImportProject) -> None:
    with run.uploads([request.upload_id]) as [path], run.scratch() as scratch:
        name, packed_bytes = path.name, path.stat().st_size
        context = run.context.stage(0, 0.95, "Unpacking")
        archive = Archive(path, scratch / "unpacked")
        incoming = Import(run.site, run.job.project_id, archive, scratch)
        incoming.prepare(context)
        with run.site.session() as session:
            user = session.get_one(User, run.job.user_id)
            access = open_project(run.site, session, user, run.job.project_id, "edit")
            growth = bytes_in(incoming.files.folder) - packed_bytes  # the upload will go
            quotas.check_room(access, f"Unpacking {name}", max(growth, 0))
        with run.finishing([request.upload_id]) as session:
            incoming.commit(session)
            run.outcome = {"records": archive.manifest.rows}
