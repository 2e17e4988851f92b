"""File names, rosters and uploads of each learning management system (LMS).

To add an LMS:

1. Subclass `base.Lms` in a new module here, or `grade_columns.GradebookLms` if its export has a
   column for every assignment.
2. List it in `registry.SUPPORTED_LMSS`, before `GenericCsv`.
3. If its roster has a new header for student ids, add that to `roster.ID_HEADERS`.
4. Test it in ``tests/classroom/lms/``, with a sample roster.
5. Document it in ``docs/lms.md``. The README and the instructor's guide also name the supported
   systems.
"""
