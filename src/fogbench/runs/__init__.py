"""Many episodes: plan, execute, store, resume and summarise."""
