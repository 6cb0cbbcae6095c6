import { element } from "../dom";
import type { NamedList, Value } from "../protocol";
import { type ListDetail, listText, sizeOf } from "./lists";

const rounded = (number: number): number => Number(number.toPrecision(4));

function itemText(item: Value): string {
  if (Array.isArray(item)) return `[${item.map(itemText).join(", ")}]`;
  return String(typeof item === "number" ? rounded(item) : item);
}

function numbersIn(text: string): number[] {
  const words = text.split(/[\s,[\]]+/).filter(Boolean);
  return words.map((word) => (word === "true" ? 1 : word === "false" ? 0 : Number(word)));
}

/** A box in which a list parameter is changed. A number that is left as it is shown keeps all its figures. */
export function listEditor(send: (name: string, numbers: number[]) => unknown): ListDetail {
  const box = element("textarea", { class: "items", spellcheck: "false" });
  const show = (list: NamedList): void => {
    const before = list.items.flat().map(Number);
    box.onchange = () => {
      const typed = numbersIn(box.value);
      const valid = typed.length === before.length && typed.every(Number.isFinite);
      box.setCustomValidity(valid ? "" : `Write ${before.length} values, with a point for decimals.`);
      const numbers = typed.map((number, index) =>
        valid && number === rounded(before[index]) ? before[index] : number,
      );
      if (box.reportValidity()) send(list.name, numbers);
    };
    if (document.activeElement === box) return;
    box.value = listText(list, itemText);
    box.rows = Math.min(10, Math.max(box.value.split("\n").length, Math.ceil(box.value.length / 36)));
    box.readOnly = list.items.length < sizeOf(list);
    box.setAttribute("aria-label", `${list.name} items`);
  };
  return { root: box, show };
}
