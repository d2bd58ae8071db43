"""The run folder, and what is stored in it: jobs, cached tasks, models and the study's record."""
