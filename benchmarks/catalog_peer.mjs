// Streams a CSV of `url,modified` through npm's sitemap package, into files of 50,000 under an index.
import { once } from "node:events";
import { createReadStream, createWriteStream, mkdirSync } from "node:fs";
import { SitemapAndIndexStream, SitemapStream } from "sitemap";

mkdirSync("sitemaps");
const sitemap = new SitemapAndIndexStream({
  limit: 50000,
  getSitemapStream(number) {
    const name = `sitemap${number + 1}.xml`;
    const entries = new SitemapStream();
    return [`https://example.com/${name}`, entries, entries.pipe(createWriteStream(`sitemaps/${name}`))];
  },
});
sitemap.pipe(createWriteStream("sitemaps/sitemap.xml"));

let rest = "";
for await (const chunk of createReadStream(process.argv[2], "utf8")) {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  for (const line of lines) {
    const [url, lastmod] = line.split(",");
    if (url !== "url" && !sitemap.write({ url, lastmod })) await once(sitemap, "drain");
  }
}
sitemap.end();
