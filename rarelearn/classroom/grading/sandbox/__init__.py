"""Run a student's cells in a child process. No module here imports the bank or has an answer key.

In the grader, `supervisor` starts a child with `launch`, sends it one cell at a time, and enforces
limits with `resource_monitor`. In the child, `child_process` applies `confine` and runs the cells
in `shell`, where `question_stubs` replace the questions. Both sides share `job`, `cell_failure`
and `scratch_directory`.
"""
