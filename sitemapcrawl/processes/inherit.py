"""The job of a child that does what this process was asked to do."""

from collections.abc import Mapping

from scrapy import Spider
from scrapy.settings import BaseSettings

from sitemapcrawl.processes.job import Job, as_overrides


def inherited_job(
    spider_class: type[Spider],
    arguments: dict[str, object],
    settings: BaseSettings,
    changes: Mapping[str, object],
    *,
    by_invitation: bool = False,
) -> Job:
    """The child loads the settings module and the spider for itself, so only the rest is passed."""
    from sitemapcrawl.processes.local import project_settings  # it imports the spider, which imports this

    loaded = project_settings()
    spider_class.update_settings(loaded)
    passed = {
        name: (value, priority)
        for name, value in settings.items()
        if (priority := settings.getpriority(name))
        and (priority, value) != (loaded.getpriority(name), loaded.get(name))
    }
    own = {"LOG_FILE_APPEND": True, "JOBDIR": None, **changes}
    return Job(arguments, passed | as_overrides(own), spider_class, by_invitation=by_invitation)


def share_log_file(settings: BaseSettings) -> None:
    """Scrapy has emptied LOG_FILE by now, if it was to, and will open it again. Let that one append."""
    if not settings.frozen:
        settings.set("LOG_FILE_APPEND", True, "cmdline")
