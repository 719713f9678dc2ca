from booking.fields import field


def booking_form():
    return f"<form>{field('guest', 'text')}</form>"
