// A chunk of its own, with a style sheet, which the router loads on demand.
import { h, ref } from "vue";
import { addToHead, link } from "./parts.js";
import "./teas.css";

export const List = {
  setup() {
    const names = ref([]);
    fetch("/api/teas").then(async (reply) => (names.value = await reply.json()));
    return () => h("ul", names.value.map((name) => h("li", link(`/teas/${name}`))));
  },
};

export const Tea = {
  props: ["name"],
  setup({ name }) {
    addToHead("link", { rel: "canonical", href: `/teas/${name}` });
    return () => [h("h1", name), h("img", { src: `/pictures/${name}.jpg` }), link("/teas/assam?size=large")];
  },
};
