from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from validator.rules import Game, Problem, rule

TIMESTEP_TOLERANCE = Fraction(1, 10**6)  # Unity stores 0.02 as 0.0199999929
BYTES_PER_SLOT = 8
CARRY_SYNC_HEADER_BYTES = 10
LEAST_MILLISECONDS = 10  # a smaller number was not meant as a wind-up in milliseconds


@rule(stage="netcode", facts=["fixedDeltaTime"])
def tick_rate_mismatch(game: Game) -> Iterator[Problem]:
    """Unity's fixed timestep is not 1 / `tickRate`.

    Physics would step at one rate and the network at another, so every time that is counted in ticks would be
    wrong. The two may differ by a millionth of a second. Boot compares the timestep that the game was built with,
    before the game sets it from `tickRate`, so neither an override nor an edit to a built game's data can change the
    rate. Without the fact `fixedDeltaTime` this is not checked.

    Bad:
        netcode.json /tickRate = 60
        fact fixedDeltaTime = 0.02
    Good:
        netcode.json /tickRate = 60
        fact fixedDeltaTime = 0.0166667
    """
    rate, timestep = game["netcode.json"]["tickRate"], game.fact("fixedDeltaTime")
    if abs(Fraction(repr(timestep)) - 1 / rate.exact) > TIMESTEP_TOLERANCE:
        allowed = range(rate.keyword("minimum"), rate.keyword("maximum") + 1)
        fitting = [hz for hz in allowed if abs(Fraction(repr(timestep)) - Fraction(1, hz)) <= TIMESTEP_TOLERANCE]
        # A player cannot open Unity, so the remedy that works in a built game comes first.
        rebuild = f"set Fixed Timestep to {1 / rate.value:.6g} in Unity's Project Settings > Time and build again"
        if fitting:
            built_for = f"{fitting[0]} Hz (a fixed timestep of {timestep:.6g} s)"
            where = " in this override" if rate.locate().layer.is_override else ""
            help = f"set `tickRate` to {fitting[0]}{where}; to run at {rate}, a developer must {rebuild}"
        else:
            built_for = f"a fixed timestep of {timestep:.6g} s, which fits no allowed `tickRate`"
            help = f"a developer must {rebuild}"
        yield Problem(
            rate,
            f"`tickRate` is {rate}, but the game is built for {built_for}",
            note="if `gamedata.toml` gives the fact `fixedDeltaTime`, it must change along with the Unity project",
            help=help,
        )


@rule(stage="netcode")
def carry_sync_too_large(game: Game) -> Iterator[Problem]:
    """A full bag does not fit in one outcome message.

    The host sends a bag whole, at 8 bytes a slot plus 10. If that is over `maxOutcomePayloadBytes`, players never
    learn what they carry.

    Bad:
        netcode.json /maxOutcomePayloadBytes = 89
    Good:
        netcode.json /maxOutcomePayloadBytes = 90
    """
    cap, slots = game["netcode.json"]["maxOutcomePayloadBytes"], game["inventory.json"]["bagSlots"]
    needed = BYTES_PER_SLOT * slots.value + CARRY_SYNC_HEADER_BYTES
    if needed > cap.value:
        yield Problem(
            cap,
            f"a bag of {slots} takes {needed} bytes to send, but an outcome may have only {cap}",
            related=[slots],
            help=f"use {needed} or more",
        )


@rule(stage="netcode")
def heartbeat_too_slow(game: Game) -> Iterator[Problem]:
    """Heartbeats are too far apart to keep a connection open.

    An idle player is dropped when nothing arrives for `disconnectTimeoutMs`.

    Bad:
        netcode.json /heartbeatTimeoutMs = 30000
    Good:
        netcode.json /heartbeatTimeoutMs = 1000
    """
    net = game["netcode.json"]
    heartbeat, timeout = net["heartbeatTimeoutMs"], net["disconnectTimeoutMs"]
    if heartbeat.value >= timeout.value:
        yield Problem(
            heartbeat,
            f"a heartbeat every {heartbeat} is too slow for a timeout of {timeout}",
            related=[timeout],
            help=f"use a small part of the timeout, such as {timeout.value / 10:g}",
        )


@rule(stage="netcode")
def seq_window_too_small(game: Game) -> Iterator[Problem]:
    """The host remembers fewer commands than one player may send in a tick.

    Commands that fall out of `seqWindow` cannot be told from repeats, so a busy player's input is lost.

    Bad:
        netcode.json /seqWindow = 15
    Good:
        netcode.json /seqWindow = 16
    """
    net = game["netcode.json"]
    window, burst = net["seqWindow"], net["maxEnvelopesPerTickPerClient"]
    if window.value < burst.value:
        yield Problem(
            window,
            f"the host remembers {window}, but a player may send {burst} in one tick",
            related=[burst],
            help=f"use {burst.value} or more",
        )


@rule(stage="netcode")
def windup_too_long(game: Game) -> Iterator[Problem]:
    """A strike lands further ahead than the host will schedule.

    A strike resolves `windupSecs` after the input. Past `maxResolveAheadTicks`, the host refuses every strike. The
    finding is on `windupSecs` if that is longer than usual, and otherwise on `maxResolveAheadTicks`.

    Bad:
        netcode.json /maxResolveAheadTicks = 7
    Good:
        netcode.json /maxResolveAheadTicks = 8
    """
    net, windup = game["netcode.json"], game["combat.json"]["windupSecs"]
    rate, ahead = net["tickRate"], net["maxResolveAheadTicks"]
    ticks = ceil(windup.exact * rate.value)
    if ticks <= ahead.value:
        return
    message = f"a wind-up of {windup} at {rate} needs {ticks} ticks, but the host schedules only {ahead} ahead"
    longest = f"{floor(Fraction(100 * ahead.value, rate.value)) / 100:g}"  # in whole hundredths of a second
    if windup.value <= windup.keyword("x-usual")[1]:
        help = f"use {ticks} or more, or shorten `windupSecs` to {longest}"
        yield Problem(ahead, message, related=[windup, rate], help=help)
    elif windup.value >= LEAST_MILLISECONDS and ticks <= 1000 * ahead.value:
        help = f"the unit is seconds: if you meant {windup.value} ms, write {float(windup.exact / 1000):g}"
        yield Problem(windup, message, related=[ahead, rate], help=help)
    else:
        yield Problem(windup, message, related=[ahead, rate], help=f"use {longest} or less")
