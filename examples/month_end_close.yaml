# The last business day of each month in Bavaria. `belfry next examples/month_end_close.yaml --calendar` draws them.
dag_id: month_end_close
description: Closes the month's books.
owner: finance
tags: [example]
timezone: Europe/Berlin
schedule:
  business_day: -1
  time: "18:00"
  holidays: {country: DE, region: BY}
deadline: 4h
on_sla_miss_callback:
  shell: echo "the books for {{ ds | ds_format('%B %Y') }} are not closed"
tasks:
  close:
    shell: echo "closing {{ ds | ds_format('%B %Y') }}, with entries from {{ data_interval_start }}"
