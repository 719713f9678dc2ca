from booking.fields import field

PICKER = """
<link rel="stylesheet" href="/static/date-picker.css">
<script type="module">
  import flatpickr from "flatpickr";
  flatpickr("[name=arrival]");
</script>
"""


def _date_field(name, kind):
    return field(name, kind)


def booking_form():
    return f"<form>{field('guest', 'text')}{_date_field('arrival', 'text')}</form>{PICKER}"
