from django.db import models


def text():
    return models.CharField(max_length=60, blank=True)


class Customer(models.Model):
    name = models.CharField(max_length=60)

    def __str__(self):
        return self.name


class Order(models.Model):
    reference = models.CharField(max_length=20)
    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)
    status = models.CharField(max_length=4, default="new", choices=[("new", "New"), ("paid", "Paid"), ("sent", "Sent")])
    due = models.DateField(null=True, blank=True)
    total = models.DecimalField(max_digits=8, decimal_places=2, null=True, blank=True)
    urgent = models.BooleanField(default=False)
    notes = models.TextField(blank=True)

    first_name = text()
    last_name = text()
    company = text()
    email = models.EmailField(blank=True)
    phone = text()
    website = models.URLField(blank=True)

    street = text()
    city = text()
    region = text()
    postcode = text()
    country = text()

    coupon = text()
    tracking_code = text()
    internal_notes = models.TextField(blank=True)


class Line(models.Model):
    order = models.ForeignKey(Order, on_delete=models.CASCADE)
    product = models.CharField(max_length=60)
    quantity = models.PositiveIntegerField()
