/** The editor of a behaviour's conditions, each a subject, a comparison and a constant. */
/** @import {Schema} from "../base/types.js" */
import {h} from "../base/dom.js";
import {choicesOf, fieldsOf} from "../base/schema.js";
import {unitsPerMetre} from "../map/camera.js";
import {defaultOf} from "./catalogue.js";
import {button, choiceInput, faultNote, nameInput, picker, removeButton} from "./controls.js";
import {controlFor} from "./field.js";
import {Invalid, listChecks, Slot} from "./slot.js";
import {describe} from "./units.js";

const COMPARISONS = Object.entries({"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"});
const EQUALITIES = COMPARISONS.slice(0, 2);
const VARS = "vars.";
const ANY_NUMBER = {type: "number", minimum: -1e15, maximum: 1e15};
const RATIO = {type: "number", minimum: 0, maximum: 1};

/** @returns {Map<string, Schema>} what can follow "self." or "other." */
function traits() {
    const fields = fieldsOf("ActorFields").filter(([, {type}]) => type !== "array" && type !== "object");
    /** @type {Record<string, Schema>} */
    const derived = {
        health_ratio: RATIO,
        fatigue_ratio: RATIO,
        action: {type: "string", enum: choicesOf("Action")},
        activity: {type: "string"},
        [VARS]: ANY_NUMBER,
    };
    return new Map([...fields, ...Object.entries(derived)].sort(([a], [b]) => a.localeCompare(b)));
}

/**
 * `choice` is the subject without any var's key, and `field` is that without "self." or "other.".
 * @param {string} subject
 */
function parse(subject) {
    const [, who = "", field, key = ""] = /^(self\.|other\.)?(vars\.|.*)(.*)$/s.exec(subject) ?? [];
    return {choice: who + field, field, key};
}

/** @param {string} field */
function schemaFor(field) {
    return field === "distance" || field === "hour"
        ? {...ANY_NUMBER, minimum: 0}
        : (traits().get(field) ?? {});
}

/**
 * A condition on this subject to start from.
 * @param {string} subject
 */
function startOn(subject) {
    const {field} = parse(subject);
    const {type, enum: choices} = schemaFor(field);
    if (field === "distance") return [subject, "<", 5 * unitsPerMetre()];
    if (field === "hour") return [subject, ">=", 20];
    if (field.endsWith("_ratio")) return [subject, "<", 0.5];
    if (type === "boolean") return [subject, "==", true];
    if (type === "string") return [subject, "==", field === "kind" ? "player" : (choices?.[0] ?? "")];
    return [subject, ">=", defaultOf(field) ?? 1];
}

/** @param {Slot} subject of a condition on a var */
function keyInput(subject) {
    const {choice} = parse(subject.get());
    const get = () => parse(subject.get()).key;
    const set = (/** @type {string | Invalid} */ key) =>
        subject.set(choice + (key instanceof Invalid ? key.text : key));
    return nameInput(new Slot([...subject.path, "key"], `${subject.label}: the var`, get, set), {
        placeholder: "Which var",
    });
}

/** @param {Slot} slot */
function conditionRow(slot) {
    const [subject, comparison, constant] = ["subject", "comparison", "value"].map((name, index) =>
        slot.part(index, `${slot.label} ${name}`),
    );
    const {choice, field} = parse(subject.get());
    const schema = schemaFor(field);
    const subjects = ["other.", "self."].flatMap((who) => [...traits().keys()].map((trait) => who + trait));
    const change = (/** @type {string} */ chosen) => slot.set(startOn(chosen));
    const setFlag = (/** @type {string} */ text) => constant.set(text === "true");
    const isOrdered = schema.type !== "string" && schema.type !== "boolean";
    return h(
        "div.condition",
        {},
        picker(subject.path, subject.label, choice, ["distance", "hour", ...subjects], change),
        choiceInput(comparison, isOrdered ? COMPARISONS : EQUALITIES),
        schema.type === "boolean"
            ? picker(constant.path, constant.label, String(constant.get()), ["true", "false"], setFlag)
            : controlFor(constant, isOrdered ? {...ANY_NUMBER, type: schema.type} : schema, field),
        removeButton(slot),
        field === VARS && keyInput(subject),
        faultNote(slot.fault),
    );
}

/** @param {Slot} slot */
export function conditionsEditor(slot) {
    const add = () => slot.append(startOn(slot.get().length === 0 ? "other.kind" : "distance"));
    const rows = slot.items("condition").map(conditionRow);
    return h("div.wide", {}, ...rows, button("button", [...slot.path, "add"], "Add a condition", add));
}

/** @param {[string, string, unknown]} condition */
export function conditionText([subject, comparison, constant]) {
    return `${subject} ${comparison} ${describe(parse(subject).field, constant)}`;
}

listChecks.set(
    "when",
    (all) =>
        all.some(([subject]) => parse(subject).field === VARS && !parse(subject).key) && "Say which var.",
);
