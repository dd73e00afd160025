# The example plugin's timetable and action.
dag_id: plugged
schedule: {plugin: payday}
end_date: 2020-12-31
tasks:
  sum: {plugin: {name: checksum, config: {file: empty}}}
