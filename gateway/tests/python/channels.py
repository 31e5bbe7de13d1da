"""Plays one channel with its vendor's SDK: channels.py CHANNEL GATEWAY_URL STAND_IN_URL.

The SDK signs and shapes what goes in. What comes out is compared with what the SDK itself sends.
"""

import asyncio
import hashlib
import hmac
import json
import sys
import time
from datetime import UTC, datetime
from urllib.parse import urlencode

import httpx

CHANNEL, GATEWAY, STAND_IN = sys.argv[1:]
TOKEN, SECRET = "42:the-token", "the-secret"
WEBHOOK_SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
TEXT = "héllo & <you> 😀 +1"


def deliver(body, headers):
    response = httpx.post(f"{GATEWAY}/channels/{CHANNEL}", content=body, headers=headers)
    assert response.status_code == 200, response.text


def sent(count):
    """Waits for the stand-in's call of this number, and returns it."""
    for _ in range(600):
        calls = httpx.get(f"{STAND_IN}/accepted").json()
        if len(calls) >= count:
            return calls[count - 1]
        time.sleep(0.05)
    raise TimeoutError(f"call {count} never came")


def same(ours, theirs):
    assert ours == theirs, f"\n{ours}\n{theirs}"


def telegram():
    import telegram as tg

    def update(number, **content):
        body = tg.Update(number, **content).to_json()
        deliver(body, {"X-Telegram-Bot-Api-Secret-Token": SECRET})

    user = tg.User(2**40, "Ada", is_bot=False)
    chat = tg.Chat(user.id, "private")
    message = tg.Message(1, datetime.now(UTC), chat, from_user=user, text=TEXT)
    update(1, message=message)
    ours = sent(1)
    markup = tg.InlineKeyboardMarkup.de_json(ours["body"]["reply_markup"])
    bot = tg.Bot(TOKEN, base_url=f"{STAND_IN}/bot")
    asyncio.run(bot.send_message(chat.id, "Which cake?", reply_markup=markup))
    theirs = sent(2)
    same(ours["path"], theirs["path"])
    # The SDK posts a form whose values, but for the text, are JSON.
    fields = theirs["body"].items()
    same(ours["body"], {k: v if k == "text" else json.loads(v) for k, v in fields})

    data = markup.inline_keyboard[1][0].callback_data
    assert len(data.encode()) <= tg.InlineKeyboardButton.MAX_CALLBACK_DATA
    update(2, callback_query=tg.CallbackQuery("q", user, "i", message, data))
    same(sent(3)["body"]["text"], "What shall it say?")


def whatsapp():
    import pywa
    from pywa import types

    requests = []

    def record(request):
        requests.append(request)
        contacts = [{"input": "7001", "wa_id": "7001"}]
        return httpx.Response(200, json={"contacts": contacts, "messages": [{"id": "w"}]})

    session = httpx.Client(transport=httpx.MockTransport(record))
    client = pywa.WhatsApp(phone_id="1001", token=TOKEN, session=session)

    def notify(parser, **message):
        """Delivers a message, and returns it as the SDK reads it."""
        sender = {"from": "7001", "from_user_id": "US.1", "timestamp": str(int(time.time()))}
        value = {
            "messaging_product": "whatsapp",
            "metadata": {"display_phone_number": "1", "phone_number_id": "1001"},
            "contacts": [{"profile": {"name": "Ada"}, "wa_id": "7001", "user_id": "US.1"}],
            "messages": [sender | message],
        }
        entry = {"id": "1", "changes": [{"field": "messages", "value": value}]}
        body = json.dumps({"object": "whatsapp_business_account", "entry": [entry]}).encode()
        signature = "sha256=" + hmac.new(SECRET.encode(), body, hashlib.sha256).hexdigest()
        assert pywa.utils.webhook_updates_validator(SECRET, body, signature)
        deliver(body, {"X-Hub-Signature-256": signature})
        return parser.from_update(
            client, types.RawUpdate(body, hmac_header=signature, update_hash="")
        )

    def agree(ours, text, buttons=None):
        client.send_message("7001", text, buttons=buttons)
        theirs = json.loads(requests[-1].content)
        # The SDK spells these two defaults out.
        same(theirs.pop("recipient_type"), "individual")
        assert not theirs.get("text", {}).pop("preview_url", False)
        same(ours["body"], theirs)
        same(ours["headers"]["authorization"], requests[-1].headers["authorization"])
        assert requests[-1].url.path.endswith(ours["path"])

    same(notify(types.Message, id="w1", type="text", text={"body": TEXT}).text, TEXT)
    menu = sent(1)
    replies = [b["reply"] for b in menu["body"]["interactive"]["action"]["buttons"]]
    agree(menu, "Which cake?", [types.Button(r["title"], r["id"]) for r in replies])

    reply = {"type": "button_reply", "button_reply": replies[1]}
    context = {"from": "1", "id": "w"}
    press = notify(
        types.CallbackButton, id="w2", type="interactive", interactive=reply, context=context
    )
    same(press.data, replies[1]["id"])
    agree(sent(2), "What shall it say?")


def twilio():
    from twilio.request_validator import RequestValidator
    from twilio.rest import Client

    def write(url, **fields):
        signature = RequestValidator(TOKEN).compute_signature(url, fields)
        deliver(urlencode(fields), {"X-Twilio-Signature": signature})

    url = "https://bakery.example/channels/twilio?x=1"
    write(url, MessageSid="SM1", From="+7001", To="+15550100", Body=TEXT, NumMedia="0")
    ours = sent(1)
    client = Client("AC1", TOKEN)
    client.api.base_url = STAND_IN
    text = "Which cake?\n\n1. Lemon\n2. Chocolate"
    client.messages.create("+7001", from_="+15550100", body=text, status_callback=f"{url}#rc=3")
    theirs = sent(2)
    same((ours["path"], ours["body"]), (theirs["path"], theirs["body"]))
    same(ours["headers"]["authorization"], theirs["headers"]["authorization"])

    write(url.replace(".example", ".example:443"), MessageSid="SM2", From="+7001", Body="2")
    same(sent(3)["body"]["Body"], "What shall it say?")


def slack():
    from slack_sdk import WebClient
    from slack_sdk.models.blocks import Block
    from slack_sdk.signature import SignatureVerifier

    def signed(body):
        now = str(int(time.time()))
        signature = SignatureVerifier(SECRET).generate_signature(timestamp=now, body=body)
        deliver(body, {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": signature})

    text = TEXT.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    event = {"type": "message", "channel": "D1", "user": "U1", "text": text}
    envelope = {"type": "event_callback", "event_id": "Ev1"}
    signed(json.dumps(envelope | {"event": event | {"ts": str(time.time())}}, ensure_ascii=False))
    ours = sent(1)
    # Sending parsed blocks runs the SDK's checks of Block Kit.
    blocks = Block.parse_all(ours["body"]["blocks"])
    client = WebClient(TOKEN, base_url=f"{STAND_IN}/")
    client.chat_postMessage(channel="D1", text="Which cake?", blocks=blocks, mrkdwn=False)
    theirs = sent(2)
    same((ours["path"], ours["body"]), (theirs["path"], theirs["body"]))
    same(ours["headers"]["authorization"], theirs["headers"]["authorization"])

    action = blocks[1].elements[1].to_dict() | {"action_ts": "1.2"}
    where = {"user": {"id": "U1"}, "channel": {"id": "D1"}, "container": {"message_ts": "1.1"}}
    press = {"type": "block_actions", "actions": [action]} | where
    signed(urlencode({"payload": json.dumps(press)}))
    same(sent(3)["body"]["text"], "What shall it say?")


def webhook():
    from standardwebhooks import Webhook

    hook = Webhook(WEBHOOK_SECRET)

    def write(number, **data):
        body = json.dumps({"type": "message.received", "data": {"from": "ada"} | data})
        now, name = datetime.now(UTC), f"msg_{number}"
        headers = {"webhook-id": name, "webhook-timestamp": str(int(now.timestamp()))}
        deliver(body, headers | {"webhook-signature": hook.sign(name, now, body)})
        call = sent(number)
        return hook.verify(call["raw"], call["headers"])["data"]

    menu = write(1, text=TEXT)
    same(write(2, button=menu["buttons"][1]["id"], of=menu["seq"])["text"], "What shall it say?")


{play.__name__: play for play in (telegram, whatsapp, twilio, slack, webhook)}[CHANNEL]()

api = httpx.Client(base_url=f"{GATEWAY}/v1", headers={"Authorization": "Bearer the-api-key"})
[conversation] = api.get("/conversations").json()["conversations"]
assert conversation["variables"]["cake"].startswith("a-chocolate-cake")
transcript = api.get(f"/conversations/{conversation['id']}/transcript").json()
same(transcript["messages"][0]["text"], TEXT)
