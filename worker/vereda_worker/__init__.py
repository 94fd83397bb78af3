"""The Celery worker: claim a job, run the core, report progress."""
