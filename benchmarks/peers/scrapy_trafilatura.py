"""The usual way to collect news: a Scrapy spider that hands each page to trafilatura.

Arguments: a sitemap's address, the concurrency, the output file, and the processes that extract.
"""

import asyncio
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import trafilatura


def extract(body):
    document = trafilatura.bare_extraction(
        body, fast=True, with_metadata=True, include_comments=False
    )
    return document and {"title": document.title, "text": document.text, "date": document.date}


def crawl(sitemap, concurrency, output, processes):
    from scrapy.crawler import CrawlerProcess
    from scrapy.spiders import SitemapSpider

    pool = ProcessPoolExecutor(processes, get_context("spawn")) if processes > 1 else None

    class Spider(SitemapSpider):
        name = "news"
        sitemap_urls = (sitemap,)

        async def parse(self, response):
            if pool:
                return await asyncio.wrap_future(pool.submit(extract, response.body))
            return extract(response.body)

    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": concurrency,
            "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency,
            "DOWNLOAD_DELAY": 0,
            "FEEDS": {output: {"format": "jsonlines", "overwrite": True}},
            "LOG_LEVEL": "ERROR",
            "ROBOTSTXT_OBEY": True,
            # It listens on no port and asks for nothing but the sitemap's pages: saved pages
            # hold real addresses, and the cookie jar would download a list of domains.
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "REDIRECT_ENABLED": False,
            "COOKIES_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
        }
    )
    process.crawl(Spider)
    process.start()


if __name__ == "__main__":
    crawl(sys.argv[1], int(sys.argv[2]), sys.argv[3], int(sys.argv[4]))
