"""A Jupyter Server pre-save hook that saves each of the course's sliders as a static image.

A saved widget stops working when its kernel stops, and JupyterLab would show an error instead.
"""

from typing import Any

WIDGET_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def remove_widget_views(model: dict[str, Any], **unused: Any) -> None:
    """Remove the widget view from each rarelearn output, which also has a static view."""
    cells = model["content"].get("cells", []) if model.get("type") == "notebook" else []
    for cell in cells:
        for output in cell.get("outputs", []):
            if "rarelearn" in output.get("metadata", {}):
                output.get("data", {}).pop(WIDGET_VIEW_MIME_TYPE, None)


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(remove_widget_views)
