"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// append() makes a text node of a string, so nothing in the data is ever read as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const range = (length) => [...Array(length).keys()];

// What each of these policies plays for. Other names, such as an outside agent's, are left out.
const policyNotes = (names) =>
  [...new Set(names)]
    .filter((name) => Object.hasOwn(POLICIES, name))
    .map((name) => html("p", { class: "note" }, "Policy ", html("b", {}, name), `: ${POLICIES[name]}.`));
