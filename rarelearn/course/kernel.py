"""The kernel that ``rarelearn lab`` starts."""

from ipykernel.ipkernel import IPythonKernel

from .workspace import LANGUAGE_INFO


class Kernel(IPythonKernel):
    """An IPython kernel whose `language_info` equals that of the course's notebooks.

    JupyterLab writes the kernel's `language_info` into each notebook that it opens. If that had
    Python's full version, a lesson that was only read would have unsaved changes.
    """

    language_info = dict(LANGUAGE_INFO)
