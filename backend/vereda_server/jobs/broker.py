"""Celery, set up the same way for the processes that send jobs and those that run them."""

import logging
import threading
from typing import Literal, get_args

from celery import Celery
from kombu.transport.sqlalchemy import Transport as SqlTransport
from sqlalchemy import text

from vereda_server.database.connect import connect

Queue = Literal["long", "quick", "review"]
"""Each has its own workers, so no long job holds up a preview, nor its score the next repaint."""
TASK = "vereda.run_job"
logger = logging.getLogger(__name__)


class Broker:
    def __init__(self, url: str) -> None:
        self._sqlite = connect(url.removeprefix("sqla+")) if url.startswith("sqla+") else None
        self._sending = threading.Lock()
        self.celery = Celery("vereda", broker=url, set_as_current=False)
        self.celery.conf.update(
            task_ignore_result=True,
            task_acks_late=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "socket_connect_timeout": 2,
                "max_retries": 0,
                # An acknowledgement that fails while Redis is down would cost the worker that slot
                # for ever. Nothing needs Redis to deliver a message again.
                "ack_emulation": False,
            },
        )
        if self._sqlite is not None:
            SqlTransport.polling_interval = 0.05
            self.celery.conf.broker_transport_options = {"connect_args": {"timeout": 30}}

    def prepare(self) -> None:
        """Create the SQLite queues, which workers starting together would race to do."""
        if self._sqlite is not None:
            self._sqlite.connect().close()  # switches the file to WAL
            with self.celery.connection_for_write() as connection:
                for queue in get_args(Queue):
                    connection.default_channel.queue_declare(queue)

    def send(self, job_id: int, queue: str) -> None:
        """Wake a worker. A failure is only logged: the sweeper sends a stored job again."""
        try:
            with self._sending:
                self.celery.send_task(TASK, [job_id], queue=queue)
        except Exception as error:
            logger.warning("Job %s waits for the broker: %s", job_id, error)

    def answers(self) -> bool:
        try:
            with self.celery.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
        except Exception:
            return False
        return True

    def forget_delivered(self) -> None:
        """The SQLite transport keeps delivered messages for ever."""
        if self._sqlite is not None:
            with self._sqlite.begin() as connection:
                connection.execute(text("DELETE FROM kombu_message WHERE visible = 0"))
