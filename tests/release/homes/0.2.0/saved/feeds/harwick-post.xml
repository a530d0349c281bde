<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel>
  <title>The Harwick Post</title>
  <link>https://harwick.example/</link>
  <description>Invented news from an invented town.</description>
  <item>
    <title>Electric ferry cuts harbour fuel bill by 62%</title>
    <link>https://harwick.example/electric-ferry?utm_source=rss</link>
    <guid isPermaLink="false">post-311</guid>
    <pubDate>Mon, 02 Mar 2026 07:00:00 GMT</pubDate>
    <content:encoded><![CDATA[<p>Harwick's electric ferry cut the harbour's fuel bill by 62% in its first year, the harbour board said on Monday.</p>
      <p>The ferry carried 410,000 passengers and charges for eight minutes at each end of the crossing. Cold weather reduced its range by about a fifth in January, when a diesel boat covered 14 sailings.</p>
      <p>The board will decide in June whether to order a second electric ferry. The pier would need a new cable before two boats could charge at once.</p>]]></content:encoded>
  </item>
  <item>
    <title>Library lends more tools than films</title>
    <link>https://harwick.example/tool-library</link>
    <guid isPermaLink="false">post-310</guid>
    <pubDate>Sun, 01 Mar 2026 10:00:00 GMT</pubDate>
    <content:encoded><![CDATA[<p>Harwick's central library lent tools 5,200 times last year, more often than it lent films.</p>
      <p>Drills and carpet cleaners were the most borrowed tools, with waits of up to three weeks. Volunteers repair the tools every Saturday, and only eleven were lost or broken beyond repair.</p>]]></content:encoded>
  </item>
  <item>
    <title>Mill Street closed on Thursday for resurfacing</title>
    <link>https://harwick.example/mill-street</link>
    <guid isPermaLink="false">post-309</guid>
    <pubDate>Sun, 01 Mar 2026 08:00:00 GMT</pubDate>
  </item>
</channel>
</rss>
