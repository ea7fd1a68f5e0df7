import { h } from "vue";
import { RouterLink } from "vue-router";

export const link = (to) => h(RouterLink, { to }, () => to);

export const addToHead = (tag, properties) =>
  document.head.append(Object.assign(document.createElement(tag), properties));
