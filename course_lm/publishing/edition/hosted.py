"""Links that open a notebook in Colab, Binder or a JupyterHub."""

from urllib.parse import quote, urlencode

from course_lm.course.settings import Settings

BRANCH = "student-notebooks"
"""``course-lm publish`` keeps the students' notebooks there, laid out as ``start`` has them."""


def hosted_links(settings: Settings, notebook: str) -> dict[str, str]:
    """``notebook`` is a path such as ``chapters/x.ipynb``."""
    name, links = settings.public_repository.removeprefix("https://github.com/"), {}
    if settings.colab:
        path = f"{name}/blob/{BRANCH}/{quote(notebook)}"
        links["Colab"] = f"https://colab.research.google.com/github/{path}"
    if settings.binder:
        query = urlencode({"urlpath": f"lab/tree/{notebook}"})
        links["Binder"] = f"https://mybinder.org/v2/gh/{name}/{BRANCH}?{query}"
    if settings.jupyterhub:  # through nbgitpuller
        path = f"lab/tree/{name.partition('/')[2]}/{notebook}"
        query = urlencode({"repo": settings.public_repository, "branch": BRANCH, "urlpath": path})
        links["JupyterHub"] = f"{settings.jupyterhub}/hub/user-redirect/git-pull?{query}"
    return links
