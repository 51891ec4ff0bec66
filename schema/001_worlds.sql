-- Worlds and all that is in them. Columns are named as in the API; docs/architecture.md has the formats.
-- `world` is always a `worlds.number`.

CREATE TABLE worlds (
    number INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    time_ms INTEGER NOT NULL,
    spare_us INTEGER NOT NULL,     -- what steps have added beyond whole milliseconds
    last_stamp INTEGER NOT NULL,   -- the newest `actors.serial`, or a later stamp
    epoch INTEGER NOT NULL,        -- of the cursor that stands before the first event
    oldest_event INTEGER NOT NULL, -- the seq of the oldest event kept
    clock TEXT NOT NULL, up TEXT NOT NULL, units_per_metre REAL NOT NULL, history INTEGER NOT NULL,

    -- Settings. `enemies` has a line for each pair, with a tab between the two.
    scan_interval REAL NOT NULL, forget_after REAL NOT NULL, sight TEXT NOT NULL, enemies TEXT NOT NULL,
    storm_test TEXT NOT NULL, fStromWindSpeed REAL NOT NULL, awareness_interval REAL NOT NULL,
    authority_timeout REAL NOT NULL, scan_range REAL NOT NULL, look_range REAL NOT NULL,
    selection TEXT NOT NULL, seed INTEGER NOT NULL, fixed_roll INTEGER NOT NULL,
    enemy_fight_bonus REAL NOT NULL, fAlarmRadius REAL NOT NULL, fCombatDelayNPC REAL NOT NULL,
    fCombatDelayCreature REAL NOT NULL, iGreetDistanceMultiplier REAL NOT NULL, iCrimeThreshold REAL NOT NULL,
    iFightDistanceBase REAL NOT NULL, fFightDistanceMultiplier REAL NOT NULL, fFightDispMult REAL NOT NULL,
    iWerewolfFightMod REAL NOT NULL, fSneakSkillMult REAL NOT NULL, fSneakBootMult REAL NOT NULL,
    fSneakDistanceBase REAL NOT NULL, fSneakDistanceMultiplier REAL NOT NULL, fSneakViewMult REAL NOT NULL,
    fSneakNoViewMult REAL NOT NULL, fFatigueBase REAL NOT NULL, fFatigueMult REAL NOT NULL,
    fAIFleeHealthMult REAL NOT NULL, fAIFleeFleeMult REAL NOT NULL,

    UNIQUE (owner, name)
);

CREATE TABLE spaces (
    world INTEGER NOT NULL,
    id TEXT NOT NULL,
    wind_x REAL NOT NULL, wind_y REAL NOT NULL, wind_z REAL NOT NULL,
    PRIMARY KEY (world, id)
) WITHOUT ROWID;

CREATE TABLE boxes (
    world INTEGER NOT NULL,
    space TEXT NOT NULL,
    place INTEGER NOT NULL, -- in the list as it was given
    min_x REAL NOT NULL, min_y REAL NOT NULL, min_z REAL NOT NULL,
    max_x REAL NOT NULL, max_y REAL NOT NULL, max_z REAL NOT NULL,
    PRIMARY KEY (world, space, place)
) WITHOUT ROWID;

-- Each actor as of the last checkpoint. `journal` has what has happened since.
CREATE TABLE actors (
    key INTEGER PRIMARY KEY, -- world * 2^24 + the actor's slot
    world INTEGER NOT NULL,
    id TEXT NOT NULL,

    -- Fields. `dispositions` has a line for each id, with a tab before its number.
    kind TEXT NOT NULL, position_x REAL NOT NULL, position_y REAL NOT NULL, position_z REAL NOT NULL,
    facing_x REAL NOT NULL, facing_y REAL NOT NULL, facing_z REAL NOT NULL, space TEXT NOT NULL,
    leader TEXT NOT NULL, party TEXT NOT NULL, authority TEXT NOT NULL, incapacitated INTEGER NOT NULL,
    calm REAL NOT NULL, frenzy REAL NOT NULL, rally REAL NOT NULL, demoralize REAL NOT NULL,
    bounty REAL NOT NULL, resisting_arrest INTEGER NOT NULL, dispositions TEXT NOT NULL, height REAL NOT NULL,
    reach REAL NOT NULL, home_x REAL NOT NULL, home_y REAL NOT NULL, home_z REAL NOT NULL,
    leash REAL NOT NULL, ttl REAL NOT NULL, package TEXT NOT NULL, faction TEXT NOT NULL, hello REAL NOT NULL,
    fight REAL NOT NULL, flee REAL NOT NULL, alarm REAL NOT NULL, disposition REAL NOT NULL,
    sneak REAL NOT NULL, agility REAL NOT NULL, luck REAL NOT NULL, health REAL NOT NULL,
    max_health REAL NOT NULL, fatigue REAL NOT NULL, max_fatigue REAL NOT NULL, boot_weight REAL NOT NULL,
    chameleon REAL NOT NULL, blind REAL NOT NULL, attack_duration REAL NOT NULL,
    enforces_warrants INTEGER NOT NULL, guard INTEGER NOT NULL, dead INTEGER NOT NULL,
    suspended INTEGER NOT NULL, sneaking INTEGER NOT NULL, invisible INTEGER NOT NULL,
    werewolf INTEGER NOT NULL, known_werewolf INTEGER NOT NULL, flying INTEGER NOT NULL,
    swimming INTEGER NOT NULL, weapon_drawn INTEGER NOT NULL, spell_readied INTEGER NOT NULL,
    ranged INTEGER NOT NULL, death_warrant INTEGER NOT NULL, chargen INTEGER NOT NULL,

    -- Its last scan, for people to read. The daemon reads `mind`, which has this and all its memory.
    action TEXT NOT NULL, target TEXT, weight REAL NOT NULL, reason TEXT,
    mind BLOB NOT NULL,
    serial INTEGER NOT NULL,    -- tells it from others that have had its slot
    written_ms INTEGER NOT NULL -- its last write or move, if it has a ttl
);

-- The values that actors have taken since the last checkpoint began.
CREATE TABLE journal (
    world INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    changes BLOB NOT NULL,
    UNIQUE (world, entry)
);

-- Runs of events, as compact records.
CREATE TABLE events (
    world INTEGER NOT NULL,
    last_seq INTEGER NOT NULL,
    count INTEGER NOT NULL,
    epoch INTEGER NOT NULL,
    records BLOB NOT NULL,
    UNIQUE (world, last_seq)
);

-- The updates that came with a key, so that a retry is not applied again.
CREATE TABLE receipts (
    world INTEGER NOT NULL,
    client TEXT NOT NULL,
    number INTEGER NOT NULL,
    key TEXT NOT NULL,
    fingerprint INTEGER NOT NULL,
    answer BLOB NOT NULL,
    UNIQUE (world, client, number)
);
