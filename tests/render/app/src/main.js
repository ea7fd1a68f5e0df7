import { createApp, h } from "vue";
import { createRouter, createWebHistory, RouterView } from "vue-router";
import { addToHead, link } from "./parts.js";

const page = (draw, prepare = () => {}) => ({ setup: () => (prepare(), draw) });
const noindex = () => addToHead("meta", { name: "robots", content: "noindex" });

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: "/", component: page(() => h("div", [h("h1", "Welcome"), link("/shop"), link("/gone")])) },
    { path: "/about", component: page(() => h("h1", "About us")) },
    { path: "/shop", redirect: "/teas" },
    { path: "/teas", component: () => import("./teas.js").then((chunk) => chunk.List) },
    { path: "/teas/:name", props: true, component: () => import("./teas.js").then((chunk) => chunk.Tea) },
    { path: "/:rest(.*)", component: page(() => h("h1", "No such page"), noindex) },
  ],
});

createApp(() => [h("nav", [link("/"), link("/about")]), h("main", h(RouterView))])
  .use(router)
  .mount("#app");
