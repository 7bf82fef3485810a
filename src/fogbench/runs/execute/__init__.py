"""Playing a run's episodes, in this process, on all cores or on a cluster."""
