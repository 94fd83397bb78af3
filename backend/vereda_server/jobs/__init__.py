"""The job protocol: the jobs table is the truth, and a message is only a nudge."""
