from django.db import models


class Dated(models.Model):
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Channel(Dated):
    name = models.CharField(max_length=80)


class Video(Dated):
    channel = models.ForeignKey(Channel, on_delete=models.CASCADE)
    title = models.CharField(max_length=200)
    likes = models.PositiveIntegerField(default=0)
