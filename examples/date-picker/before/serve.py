from booking.form import booking_form

print(booking_form())
