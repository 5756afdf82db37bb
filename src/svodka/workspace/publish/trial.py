"""A test message, which shows whether the settings of a channel work."""

from contextlib import closing
from datetime import datetime

from svodka.errors import OutputError, UsageError
from svodka.messages import Language, Message, translate
from svodka.render.blocks import Block, Document, Heading, Paragraph, Span
from svodka.run_report import Report
from svodka.workspace.context import Context
from svodka.workspace.errors import NotFound
from svodka.workspace.publish.channel import Channel, Content, NotSent
from svodka.workspace.publish.delivery import open_channels


def trial_recipients(context: Context, name: str) -> list[str]:
    """Those to whom the channel with this name may send a test message."""
    return list(_channel(context, name).reachable)


def send_trial(context: Context, name: str, recipient: str, language: Language) -> None:
    """Send it at once, past the queue, to one of `trial_recipients`."""
    title = translate(Message("settings.trial_title"), language)
    text = translate(Message("settings.trial_text"), language)
    blocks: list[Block] = [Heading("title", title, 0), Paragraph("body", [Span(text)])]
    now = datetime.fromtimestamp(context.now(), context.config.zone)
    content = Content(title, now, Document(title, language, blocks, title), {})
    with closing(_channel(context, name)) as channel:
        if recipient not in channel.reachable:
            raise NotFound(Message("settings.no_recipient", recipient=recipient))
        channel.check_secret()
        try:
            for send in channel.parts(content, recipient, channel.new_id()):
                send()
        except NotSent as error:
            problem = Message("settings.trial_failed", recipient=recipient, cause=error.cause)
            raise OutputError(problem) from error


def _channel(context: Context, name: str) -> Channel:
    for channel in open_channels(context, Report(), [name]):
        return channel
    raise UsageError(Message("settings.no_channel"))
