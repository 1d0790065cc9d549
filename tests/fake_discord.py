"""A loopback stand-in for Discord (REST, gateway, CDN) that drives a real discord.py bot.

    async with FakeDiscord() as fake:
        await fake.launch("-m", "mybot")                     # or launch("bot.py")
        r = await fake.slash("rhyme", {"word": "time"}, user=7, guild=1)
        assert "dime" in r.text and r.ack_s < 1
        form = await fake.slash("scheme")
        r = await fake.submit_modal(form, {"verse": "one\\ntwo"})
        r = await fake.click(r, label="More")

The bot runs unmodified in its own process and reads its token from DISCORD_TOKEN.
Whatever Discord would refuse is refused with Discord's error code and raised here as
`Violation`; an action no real client could perform raises `Impossible`.
Not modelled: rate limits, AutoMod, channel permissions, guild cache events,
selects/radios in modals, rendering.
"""

from __future__ import annotations

import asyncio
import contextlib
import copy
import itertools
import json
import mimetypes
import os
import re
import runpy
import signal
import socket
import sys
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, urlsplit

from aiohttp import WSMsgType, web

HOST = "127.0.0.1"
TOKEN = "fake-token"
APP_ID, OWNER_ID = 900000000000000001, 900000000000000002
EPHEMERAL, LOADING, V2 = 1 << 6, 1 << 7, 1 << 15
ADMINISTRATOR, MANAGE_GUILD = 1 << 3, 1 << 5
MEMBER = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 15 | 1 << 31  # view, send, embed, attach, commands
FILE_LIMIT = 10 * 2**20  # the older, smaller default: safe under either
CALLBACKS = {4: "message", 5: "defer", 6: "defer_update", 7: "update", 8: "choices", 9: "modal"}
ALLOWED_CALLBACKS = {2: {4, 5, 9}, 3: {4, 5, 6, 7, 9}, 4: {8}, 5: {4, 5, 6, 7}}


class Violation(AssertionError):
    """The bot did something Discord would refuse, or failed to answer."""


class Impossible(ValueError):
    """The test asked for something a user could not do in the client."""


class Refused(Exception):
    """Becomes an HTTP error response: (status, Discord error code, reason)."""


# ---------------------------------------------------------------- inside the bot's process


def point_at(url: str, extra_ports: tuple[int, ...] = ()) -> None:
    """Aim discord.py at the fake, and refuse Python-level connections to anything else."""
    parts = urlsplit(url)
    if parts.hostname != HOST:
        raise SystemExit(f"the fake must be on {HOST}")
    ports = {parts.port, *extra_ports}

    def guard(event, args):
        if event in ("socket.getaddrinfo", "socket.gethostbyname"):
            if args[0] not in (HOST, "localhost", None):
                raise PermissionError(f"fake: look-up of {args[0]!r} refused")
        elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
            if args[1][0] != HOST or args[1][1] not in ports:
                raise PermissionError(f"fake: connection to {args[1]!r} refused")

    sys.addaudithook(guard)
    import discord
    import yarl

    discord.http.Route.BASE = f"{url}/api/v10"  # webhooks and interactions share this class
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{parts.netloc}/gateway")
    discord.asset.Asset.BASE = f"{url}/cdn"  # avatars; attachment URLs come from our payloads


def _run_bot(url: str, ports: str, *argv: str) -> None:
    point_at(url, tuple(json.loads(ports)))
    if argv[0] == "-m":
        sys.argv, sys.path[0] = list(argv[1:]), str(Path.cwd())
        runpy.run_module(argv[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv, sys.path[0] = list(argv), str(Path(argv[0]).resolve().parent)
        runpy.run_path(argv[0], run_name="__main__")


# ---------------------------------------------------------------- limits


def walk(components):
    for c in components or ():
        yield c
        yield from walk(c.get("components"))
        yield from walk([c[k] for k in ("component", "accessory") if c.get(k)])


def _need(ok, why: str) -> None:
    if not ok:
        raise Refused(400, 50035, why)


def _cap(what: str, value, most: int) -> None:
    _need(len(value or ()) <= most, f"{what}: {len(value or ())} > {most}")


def _embed_texts(e):
    yield "title", e.get("title"), 256
    yield "description", e.get("description"), 4096
    yield "footer", (e.get("footer") or {}).get("text"), 2048
    yield "author", (e.get("author") or {}).get("name"), 256
    for f in e.get("fields") or ():
        yield "field name", f.get("name"), 256
        yield "field value", f.get("value"), 1024


def check_components(components) -> None:
    caps = {
        1: {"components": 5},
        2: {"label": 80, "url": 512},
        3: {"options": 25, "placeholder": 150},
        4: {"label": 45, "placeholder": 100, "value": 4000},
        9: {"components": 3},
        12: {"items": 10},
        18: {"label": 45, "description": 100},
    }
    ids = [c["custom_id"] for c in walk(components) if c.get("custom_id")]
    _need(len(ids) == len(set(ids)), "duplicate custom_id")
    for c in walk(components):
        for key, most in {"custom_id": 100, **caps.get(c["type"], {})}.items():
            _cap(f"component {key}", c.get(key), most)
        for option in c.get("options") or ():
            for key in ("label", "value", "description"):
                _cap(f"option {key}", option.get(key), 100)
        _need((c.get("max_length") or 0) <= 4000, "text input max_length > 4000")


def check_message(m) -> None:
    """Check a message as it would stand after the request."""
    _cap("content", m["content"], 2000)
    _cap("embeds", m["embeds"], 10)
    _cap("attachments", m["attachments"], 10)
    total = ""
    for e in m["embeds"]:
        _cap("embed fields", e.get("fields"), 25)
        for what, text, most in _embed_texts(e):
            _cap(f"embed {what}", (text or "").strip(), most)
            total += (text or "").strip()
    _cap("embed text in total", total, 6000)
    for a in m["attachments"]:
        _cap("alt text", a.get("description"), 1024)
    check_components(m["components"])
    parts = list(walk(m["components"]))
    if m["flags"] & V2:
        _need(not m["content"] and not m["embeds"], "Components V2 with content or embeds")
        _cap("components in total", parts, 40)
        _cap(
            "text displays in total", "".join(c["content"] for c in parts if c["type"] == 10), 4000
        )
    else:
        _cap("action rows", m["components"], 5)
        _need(all(c["type"] == 1 for c in m["components"]), "layout component without the V2 flag")
    if not (m["content"].strip() or m["embeds"] or m["attachments"] or parts):
        raise Refused(400, 50006, "Cannot send an empty message")


def _mentionable_text(m) -> list[str]:
    return [m["content"], *(c["content"] for c in walk(m["components"]) if c["type"] == 10)]


def pings(message, allowed) -> list[str]:
    """Mentions that `allowed_mentions` lets through (conservative: code blocks count)."""
    allowed = {"parse": ["users"]} if allowed is None else allowed
    text, parse = "\n".join(_mentionable_text(message)), allowed.get("parse") or ()
    found = re.findall(r"@everyone|@here", text) if "everyone" in parse else []
    for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>")):
        listed = set(map(str, allowed.get(kind) or ()))
        found += [m[0] for m in re.finditer(pattern, text) if kind in parse or m[1] in listed]
    return found


# ---------------------------------------------------------------- what a test gets back


@dataclass
class Reply:
    kind: str  # a CALLBACKS value, or followup / edit / delete
    at: float  # seconds since the interaction was sent
    body: dict  # as the bot sent it
    files: dict[str, bytes]
    message: dict | None  # the message as it stood afterwards
    pings: list[str]


@dataclass
class Result:
    """One interaction. Stays live: late replies are still appended."""

    payload: dict = field(repr=False)
    who: dict
    sent: float = field(default_factory=time.monotonic, repr=False)
    replies: list[Reply] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    original: dict | None = field(default=None, repr=False)
    messages: list[dict] = field(default_factory=list, repr=False)

    @property
    def kinds(self) -> list[str]:
        return [r.kind for r in self.replies]

    @property
    def ack_s(self) -> float:
        return self.replies[0].at

    @property
    def message(self) -> dict:
        return self.messages[-1]

    @property
    def ephemeral(self) -> bool:
        return bool(self.message["flags"] & EPHEMERAL)

    @property
    def text(self) -> str:
        """Everything now readable in this interaction's messages."""
        out = []
        for m in self.messages:
            out += _mentionable_text(m) + [t for e in m["embeds"] for _, t, _ in _embed_texts(e)]
        return "\n".join(filter(None, out))

    @property
    def files(self) -> dict[str, bytes]:
        return {name: data for r in self.replies for name, data in r.files.items()}

    @property
    def pings(self) -> list[str]:
        return [p for r in self.replies for p in r.pings]

    @property
    def modal(self) -> dict | None:
        return self.replies[0].body if self.kinds[:1] == ["modal"] else None

    @property
    def choices(self) -> list[dict]:
        return self.replies[0].body["choices"]


def _now() -> str:
    return datetime.now(UTC).isoformat()


def _user(id) -> dict:
    return {
        "id": str(id),
        "username": f"user{id}",
        "discriminator": "0",
        "avatar": None,
        "global_name": None,
        "public_flags": 0,
        "flags": 0,
        "primary_guild": None,
        "bot": id == APP_ID,
    }


def _json(data, status: int = 200) -> web.Response:
    # discord.py parses JSON only if Content-Type is exactly this, with no "; charset".
    return web.Response(
        body=json.dumps(data).encode(), status=status, content_type="application/json"
    )


class FakeDiscord:
    """Each action takes user=, guild= (None for a DM), permissions=, user_install=,
    expect= (least number of replies to wait for), timeout= and check=."""

    def __init__(self, *, deadline=3.0, token_life=900.0, quiet=0.1):
        self.deadline, self.token_life, self.quiet = deadline, token_life, quiet
        self.commands: dict[int | None, list[dict]] = {}  # by guild; None is global
        self.requests: list[tuple[str, str, int]] = []
        self.violations: list[str] = []  # not yet reported to the test; raised on exit
        self.identifies: list[dict] = []
        self.syncs = self.resumes = self._seq = 0
        self.process = self._ws = self._pump = None
        self.gateway_down = False
        self.poll = 0.005
        self.log = ""  # the bot's stdout and stderr
        self._count = itertools.count()
        self._results: dict[str, Result] = {}
        self._cdn: dict[str, bytes] = {}
        self._ready = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(middlewares=[self._errors], client_max_size=128 * 2**20)
        api, hook = "/api/v10", "/api/v10/webhooks/{app}/{token}"
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/cdn/attachments/{id}/{name}", self._download),
                web.get(api + "/gateway/bot", self._shards),
                web.get(api + "/users/@me", self._me),
                web.get(api + "/oauth2/applications/@me", self._application),
                web.route("*", api + "/applications/{app}/commands", self._commands),
                web.route("*", api + "/applications/{app}/guilds/{guild}/commands", self._commands),
                web.post(api + "/interactions/{id}/{token}/callback", self._callback),
                web.post(hook, self._followup),
                web.route("*", hook + "/messages/{message}", self._webhook_message),
            ]
        )
        sock = socket.create_server((HOST, 0))
        self.url = f"http://{HOST}:{sock.getsockname()[1]}"
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.SockSite(self._runner, sock).start()
        return self

    async def __aexit__(self, kind, *_):
        await self.stop()
        await self._runner.cleanup()
        if self.violations and kind is None:
            raise self._failure(self.violations)

    def _failure(self, problems) -> Violation:
        return Violation("; ".join(problems) + f"\n--- bot log ---\n{self.log[-3000:]}")

    # ------------------------------------------------------------ the bot's process

    async def launch(self, *argv, env=None, cwd=None, python=sys.executable, ports=(), wait=30.0):
        """Start `script.py ...` or `-m module ...`; wait for READY unless wait is 0.
        `ports` are further loopback ports the bot may connect to."""
        if self.process and self.process.returncode is None:
            raise Impossible("a bot is already running")
        base = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        self._ready.clear()
        self.log = ""
        self.process = process = await asyncio.create_subprocess_exec(
            python,
            "-u",
            str(Path(__file__).resolve()),
            "--run",
            self.url,
            json.dumps(list(ports)),
            *map(str, argv),
            env={**base, "DISCORD_TOKEN": TOKEN, **(env or {})},
            cwd=cwd,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )

        async def pump():
            while chunk := await process.stdout.read(65536):
                self.log += chunk.decode(errors="replace")

        self._pump = asyncio.create_task(pump())
        if wait:
            await self.until(lambda: self._ready.is_set() or self._pump.done(), wait)
            if not self._ready.is_set():
                raise self._failure([*self.violations, "the bot never became ready"])

    async def stop(self, sig: int | None = signal.SIGTERM, timeout=10.0) -> int | None:
        """Signal the bot (None: just wait), return its exit code, and kill what it left."""
        if self._pump is None:
            return None
        if sig and self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.process.pid, sig)
        await self.until(lambda: self.process.returncode is not None, timeout)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # the group made by launch()
        await self._pump
        self._pump = None
        self._ready.clear()
        return await self.process.wait()

    async def drop(self, code: int = 4000) -> None:
        """Close the gateway with this close code."""
        self._ready.clear()
        await self._ws.close(code=code)

    async def until(self, condition, timeout: float) -> bool:
        end = time.monotonic() + timeout
        while not condition() and time.monotonic() < end:
            await asyncio.sleep(self.poll)
        return bool(condition())

    # ------------------------------------------------------------ user actions

    async def slash(self, name: str, options: dict | None = None, **kw) -> Result:
        """`name` may be "group sub". An attachment option is (filename, bytes)."""
        return await self._interact(2, self._invocation(name, options or {}, None, kw), **kw)

    async def autocomplete(self, name: str, options: dict, focused: str, **kw) -> Result:
        return await self._interact(4, self._invocation(name, options, focused, kw), **kw)

    async def message_menu(self, name: str, content: str, *, author: int = 2, **kw) -> Result:
        data, _ = self._command(name, 3, kw)
        target = self._blank(self._channel_id(kw.get("guild", 1), kw.get("user", 1)))
        target.update(author=_user(author), content=content)
        data.update(target_id=target["id"], resolved={"messages": {target["id"]: target}})
        return await self._interact(2, data, **kw)

    async def submit_modal(self, opened: Result, values: dict, **kw) -> Result:
        """Keys are custom_ids or labels. Values: text, bool, [ticked values] or [(filename, bytes)]."""
        if opened.modal is None:
            raise Impossible(f"no modal was opened: {opened.kinds} {opened.text!r}")
        left, resolved = dict(values), {}

        def answer(c, label=None):
            if c["type"] == 1:
                return {"type": 1, "components": [answer(x) for x in c["components"]]}
            if c["type"] == 18:
                return {"type": 18, "component": answer(c["component"], c["label"])}
            if c["type"] == 10:
                return {"type": 10}
            out = {"type": c["type"], "custom_id": c["custom_id"]}
            value = left.pop(c["custom_id"], left.pop(label or c.get("label"), None))
            if c["type"] == 23:
                return {**out, "value": bool(c.get("default") if value is None else value)}
            if c["type"] == 4 and value is None:
                value = c.get("value") or ""
            if not value and c.get("required", True):
                raise Impossible(f"{c['custom_id']} is required")
            if c["type"] == 4:
                if value and not (c.get("min_length") or 0) <= len(value) <= (
                    c.get("max_length") or 4000
                ):
                    raise Impossible(f"{c['custom_id']} cannot hold {len(value)} characters")
                return {**out, "value": value}
            if c["type"] == 22:
                return {**out, "values": list(value or ())}
            if c["type"] == 19:
                return {**out, "values": [self._resolve_file(resolved, f) for f in value or ()]}
            raise NotImplementedError(f"modal component type {c['type']}")

        rows = [answer(c) for c in opened.modal["components"]]
        if left:
            raise Impossible(f"no such modal fields: {list(left)}")
        data = {"custom_id": opened.modal["custom_id"], "components": rows, "resolved": resolved}
        source = opened.original if opened.payload["type"] == 3 else None
        return await self._interact(5, data, source, **{**opened.who, **kw})

    async def click(self, on: Result, custom_id=None, *, label=None, values=None, **kw) -> Result:
        """Press a button, or with values= pick from a string select."""
        kw = {**on.who, **kw}
        for message in reversed(on.messages):
            for c in walk(message["components"]):
                if "custom_id" in c and (
                    c["custom_id"] == custom_id or (label and c.get("label") == label)
                ):
                    if c.get("disabled"):
                        raise Impossible("that component is disabled")
                    if message["flags"] & EPHEMERAL and kw["user"] != on.who["user"]:
                        raise Impossible("another user cannot see an ephemeral message")
                    data = {"custom_id": c["custom_id"], "component_type": c["type"]}
                    if values is not None:
                        data["values"] = values
                    return await self._interact(3, data, message, **kw)
        raise Impossible(f"no component {custom_id or label!r}")

    def _command(self, name, type, kw):
        guild, permissions = kw.get("guild", 1), int(kw.get("permissions", MEMBER))
        for scope in (guild, None):
            for c in self.commands.get(scope, ()):
                if (c["name"], c["type"]) != (name, type):
                    continue
                needs = c.get("default_member_permissions")
                if guild and needs is not None and not permissions & ADMINISTRATOR:
                    if int(needs) == 0 or int(needs) & ~permissions:
                        raise Impossible(f"{name} is hidden from this member")
                if self._context(guild, kw.get("user_install")) not in (
                    c.get("contexts") or (0, 1, 2)
                ):
                    raise Impossible(f"{name} is not offered in this context")
                if int(kw.get("user_install", False)) not in (c.get("integration_types") or (0,)):
                    raise Impossible(f"{name} is not offered for this kind of install")
                data = {"id": c["id"], "name": name, "type": type}
                return ({**data, "guild_id": str(scope)} if scope else data), c
        raise Impossible(f"{name!r} was never synced")

    def _invocation(self, name, options, focused, kw):
        root, *path = name.split()
        data, node = self._command(root, 1, kw)
        leaf = data
        for part in path:
            node = next((o for o in node.get("options", ()) if o["name"] == part), None)
            if node is None:
                raise Impossible(f"no subcommand {name!r}")
            leaf["options"] = [{"name": part, "type": node["type"]}]
            leaf = leaf["options"][0]
        declared = {o["name"]: o for o in node.get("options", ())}
        required = {n for n, o in declared.items() if o.get("required") and not focused}
        if set(options) - set(declared) or required - set(options):
            raise Impossible(f"/{name} takes {list(declared)} and needs {sorted(required)}")
        leaf["options"], resolved = [], data.setdefault("resolved", {})
        for key, value in options.items():
            o, ok = declared[key], True
            if key == focused:
                leaf["options"].append(
                    {"name": key, "type": o["type"], "value": str(value), "focused": True}
                )
                continue
            if o["type"] == 3:
                ok = o.get("min_length", 1) <= len(value) <= o.get("max_length", 6000)
            elif o["type"] in (4, 10):
                ok = o.get("min_value", value) <= value <= o.get("max_value", value)
            elif o["type"] == 6:
                resolved.setdefault("users", {})[str(value)] = _user(value)
                value = str(value)
            elif o["type"] == 11:
                value = self._resolve_file(resolved, value)
            if not ok or (o.get("choices") and value not in [c["value"] for c in o["choices"]]):
                raise Impossible(f"the client would not accept that value for {key}")
            leaf["options"].append({"name": key, "type": o["type"], "value": value})
        return data

    async def _interact(
        self,
        type,
        data,
        message=None,
        *,
        user=1,
        guild=1,
        permissions=MEMBER,
        user_install=False,
        expect=1,
        timeout=15.0,
        check=True,
    ) -> Result:
        if not await self.until(self._ready.is_set, timeout):
            raise self._failure(["the bot is not connected"])
        id, channel = self._id(), {"id": self._channel_id(guild, user)}
        payload = {
            "id": id,
            "application_id": str(APP_ID),
            "type": type,
            "data": data,
            "token": f"t{id}",
            "version": 1,
            "locale": "en-US",
            "entitlements": [],
            "app_permissions": str(MEMBER),
            "attachment_size_limit": FILE_LIMIT,
            "channel_id": channel["id"],
            "channel": channel,
            "context": self._context(guild, user_install),
            "authorizing_integration_owners": {"1": str(user)}
            if user_install
            else {"0": str(guild or 0)},
        }
        if guild:
            granted = (1 << 53) - 1 if int(permissions) & ADMINISTRATOR else int(permissions)
            channel.update(type=0, name="general", position=0, guild_id=str(guild))
            payload.update(
                guild_id=str(guild),
                guild={"id": str(guild), "locale": "en-US", "features": []},
                member={
                    "user": _user(user),
                    "roles": [],
                    "joined_at": _now(),
                    "flags": 0,
                    "permissions": str(granted),
                },
            )
        else:
            channel.update(type=1, recipients=[_user(user)])
            payload["user"] = _user(user)
        if message:
            payload["message"] = copy.deepcopy(message)
        who = {
            "user": user,
            "guild": guild,
            "permissions": permissions,
            "user_install": user_install,
        }
        r = self._results[payload["token"]] = Result(payload, who, original=message)
        await self._dispatch("INTERACTION_CREATE", payload)

        def finished():
            idle = time.monotonic() - r.sent - r.replies[-1].at
            thinking = any(m["flags"] & LOADING for m in r.messages) or r.kinds == ["defer_update"]
            return idle >= self.quiet and (r.errors or (len(r.replies) >= expect and not thinking))

        if not await self.until(lambda: r.replies or r.errors, self.deadline):
            self._record(r, f"no response within {self.deadline} s")
        elif r.replies and not await self.until(finished, timeout):
            if r.kinds != ["defer_update"] or expect > 1:  # a bare component defer is legal
                self._record(r, f"unfinished after {timeout} s: {r.kinds}")
        for error in r.errors:
            self.violations.remove(error)
        if r.errors and check:
            raise self._failure(r.errors)
        return r

    # ------------------------------------------------------------ gateway

    async def _dispatch(self, event, data):
        self._seq += 1
        await self._ws.send_json({"op": 0, "t": event, "s": self._seq, "d": data})

    async def _gateway(self, request):
        if self.gateway_down:
            return web.Response(status=503)
        self._ws = ws = web.WebSocketResponse()
        await ws.prepare(request)  # text frames are accepted although the bot asks for compression
        await ws.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in ws:
            if frame.type is not WSMsgType.TEXT:
                break
            op, data = (event := frame.json())["op"], event.get("d")
            if op == 1:
                await ws.send_json({"op": 11})
            elif op == 2:
                self.identifies.append(data)
                await self._dispatch(
                    "READY",
                    {
                        "v": 10,
                        "user": _user(APP_ID),
                        "guilds": [],
                        "shard": data.get("shard", [0, 1]),
                        "session_id": self._id(),
                        "resume_gateway_url": self.url.replace("http", "ws", 1) + "/gateway",
                        "application": {"id": str(APP_ID), "flags": 0},
                    },
                )
                self._ready.set()
            elif op == 6:
                self.resumes += 1
                await self._dispatch("RESUMED", {})
                self._ready.set()
        if self._ws is ws:
            self._ready.clear()
        return ws

    # ------------------------------------------------------------ REST

    def _record(self, result, problem):
        self.violations.append(problem)
        if result:
            result.errors.append(problem)

    @web.middleware
    async def _errors(self, request, handler):
        try:
            if re.match(r"/api/v10/(users|oauth2|applications)/", request.path):
                if request.headers.get("Authorization") != f"Bot {TOKEN}":
                    raise Refused(401, 0, "401: Unauthorized")
            try:
                response = await handler(request)
            except (web.HTTPNotFound, web.HTTPMethodNotAllowed):
                raise Refused(404, 0, f"the fake has no {request.method} {request.path}") from None
        except Refused as e:
            status, code, why = e.args
            result = self._results.get(request.match_info.get("token"))
            if status != 401 or code:  # a bad bot token is a scenario, not a violation
                self._record(result, f"{code} {why}")
            response = _json({"code": code, "message": why}, status)
        self.requests.append((request.method, request.path, response.status))
        return response

    async def _shards(self, request):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return _json(
            {
                "url": self.url.replace("http", "ws", 1) + "/gateway",
                "shards": 1,
                "session_start_limit": limit,
            }
        )

    async def _me(self, request):
        return _json(_user(APP_ID))

    async def _application(self, request):
        return _json(
            {
                "id": str(APP_ID),
                "name": "bot",
                "description": "",
                "icon": None,
                "flags": 0,
                "bot_public": True,
                "bot_require_code_grant": False,
                "owner": _user(OWNER_ID),
                "verify_key": "0",
            }
        )

    async def _download(self, request):
        if request.match_info["id"] not in self._cdn:
            raise web.HTTPNotFound
        return web.Response(body=self._cdn[request.match_info["id"]])

    async def _commands(self, request):
        guild = int(request.match_info.get("guild", 0)) or None
        if request.method == "PUT":
            body = await request.json()
            ids = {(c["name"], c["type"]): c["id"] for c in self.commands.get(guild, ())}
            self.commands[guild] = [
                {
                    "description": "",
                    **c,
                    "id": ids.get((c["name"], c["type"])) or self._id(),
                    "application_id": str(APP_ID),
                    "version": "1",
                }
                for c in body
            ]
            self.syncs += 1
        elif request.method != "GET":
            raise web.HTTPNotFound
        return _json(self.commands.get(guild, []))

    async def _callback(self, request):
        r = self._results.get(request.match_info["token"])
        body, files = await self._body(request)
        if r and r.replies:
            raise Refused(400, 40060, "Interaction has already been acknowledged")
        at = r and time.monotonic() - r.sent
        if r is None or at > self.deadline:
            raise Refused(404, 10062, "Unknown interaction")
        type, data, message = body["type"], body.get("data") or {}, None
        _need(
            type in ALLOWED_CALLBACKS[r.payload["type"]] and (type not in (6, 7) or r.original),
            f"callback type {type} cannot answer interaction type {r.payload['type']}",
        )
        if type == 4:
            message = self._write(self._blank(r.payload["channel_id"]), data, files, new=True)
        elif type == 5:
            message = self._blank(r.payload["channel_id"])
            message["flags"] = LOADING | (data.get("flags") or 0) & EPHEMERAL
        elif type == 6:
            message = r.original
        elif type == 7:
            message = self._write(r.original, data, files)
        elif type == 8:
            _cap("choices", data["choices"], 25)
            for choice in data["choices"]:
                _cap("choice name", choice["name"], 100)
                _cap("choice value", str(choice["value"]), 100)
        else:
            _cap("modal title", data["title"], 45)
            _cap("modal custom_id", data["custom_id"], 100)
            _need(1 <= len(data["components"]) <= 5, "a modal holds 1 to 5 components")
            check_components(data["components"])
        self._reply(r, CALLBACKS[type], data, files, message, at)
        out = {
            "interaction": {"id": r.payload["id"], "type": r.payload["type"]},
            "resource": {"type": type},
        }
        if message:
            r.original = message
            out["interaction"].update(
                response_message_id=message["id"],
                response_message_loading=type == 5,
                response_message_ephemeral=bool(message["flags"] & EPHEMERAL),
            )
            if type in (4, 7):
                out["resource"]["message"] = message
        return (
            _json(out)
            if request.query.get("with_response") in ("1", "true")
            else web.Response(status=204)
        )

    def _acknowledged(self, request) -> Result:
        r = self._results.get(request.match_info["token"])
        if r is None or not r.replies:
            raise Refused(404, 10015, "Unknown Webhook")
        if time.monotonic() - r.sent > self.token_life:
            raise Refused(401, 50027, "Invalid Webhook Token")
        return r

    async def _followup(self, request):
        r = self._acknowledged(request)
        body, files = await self._body(request)
        if r.who["user_install"] and r.kinds.count("followup") >= 5:
            raise Refused(400, 40094, "maximum number of follow up messages")
        fills = bool(r.original and r.original["flags"] & LOADING)  # keeps the defer's visibility
        target = r.original if fills else self._blank(r.payload["channel_id"])
        message = self._write(target, body, files, new=not fills)
        self._reply(r, "followup", body, files, message)
        return _json(message)

    async def _webhook_message(self, request):
        r, key = self._acknowledged(request), request.match_info["message"]
        message = (
            r.original
            if key == "@original"
            else next((m for m in r.messages if m["id"] == key), None)
        )
        if message is None:
            raise Refused(404, 10008, "Unknown Message")
        if request.method == "DELETE":
            r.messages[:] = [m for m in r.messages if m is not message]
            r.original = None if r.original is message else r.original
            message["components"] = []
            self._reply(r, "delete", {}, {}, None)
            return web.Response(status=204)
        if request.method == "PATCH":
            body, files = await self._body(request)
            self._write(message, body, files)
            self._reply(r, "edit", body, files, message)
        return _json(message)

    @staticmethod
    async def _body(request):
        """Return the JSON payload and {index: (filename, bytes)}."""
        if request.content_type == "application/json":
            return await request.json(), {}
        form, files = await request.post(), {}
        for key, part in form.items():
            if match := re.fullmatch(r"files\[(\d+)\]", key):
                with part.file:
                    files[match[1]] = (part.filename, part.file.read())
        if any(len(data) > FILE_LIMIT for _, data in files.values()):
            raise Refused(413, 40005, "Request entity too large")
        return json.loads(form["payload_json"]), files

    def _write(self, message, body, files, new=False):
        after = copy.deepcopy(message)
        for key, empty in (("content", ""), ("embeds", []), ("components", [])):
            if key in body:
                after[key] = copy.deepcopy(body[key]) or empty
        after["flags"] = message["flags"] & ~LOADING | (body.get("flags") or 0) & (
            ~0 if new else ~EPHEMERAL
        )
        if "attachments" in body or files:
            wanted = {str(a["id"]): a for a in body.get("attachments") or ()}
            after["attachments"] = [a for a in message["attachments"] if a["id"] in wanted] + [
                self._store(*file, wanted.get(i, {}).get("description"))
                for i, file in files.items()
            ]
        check_message(after)
        for n, c in enumerate(walk(after["components"]), 1):
            c.setdefault("id", n)
        message.update(after)
        return message

    def _reply(self, r, kind, body, files, message, at=None):
        if message and not any(m is message for m in r.messages):
            r.messages.append(message)
        hit = (
            pings(message, body.get("allowed_mentions"))
            if message and kind != "defer_update"
            else []
        )
        r.replies.append(
            Reply(
                kind,
                at or time.monotonic() - r.sent,
                body,
                dict(files.values()),
                copy.deepcopy(message),
                hit,
            )
        )

    # ------------------------------------------------------------ small builders

    def _id(self) -> str:
        """A snowflake holding the real time: discord.py derives expiry and cooldowns from it."""
        return str((int(time.time() * 1000) - 1420070400000) << 22 | next(self._count) % 2**22)

    @staticmethod
    def _channel_id(guild, user) -> str:
        return str(guild + 10**15 if guild else user + 2 * 10**15)

    @staticmethod
    def _context(guild, user_install) -> int:
        return 0 if guild else 2 if user_install else 1

    def _blank(self, channel_id) -> dict:
        return {
            "id": self._id(),
            "channel_id": channel_id,
            "author": _user(APP_ID),
            "type": 0,
            "content": "",
            "embeds": [],
            "components": [],
            "attachments": [],
            "flags": 0,
            "timestamp": _now(),
            "edited_timestamp": None,
            "tts": False,
            "pinned": False,
            "mention_everyone": False,
            "mentions": [],
            "mention_roles": [],
        }

    def _store(self, filename, data, description=None) -> dict:
        self._cdn[id := self._id()] = data
        url = f"{self.url}/cdn/attachments/{id}/{quote(filename, safe='')}"
        return {
            "id": id,
            "filename": filename,
            "size": len(data),
            "url": url,
            "proxy_url": url,
            "content_type": mimetypes.guess_type(filename)[0] or "application/octet-stream",
            **({"description": description} if description else {}),
        }

    def _resolve_file(self, resolved, file) -> str:
        attachment = self._store(*file)
        resolved.setdefault("attachments", {})[attachment["id"]] = attachment
        return attachment["id"]


if __name__ == "__main__":
    _run_bot(*sys.argv[2:])
