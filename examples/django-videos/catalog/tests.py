from django.test import TestCase

from .models import Channel, Video


class VideoTests(TestCase):
    def test_a_new_video_starts_with_nothing(self):
        channel = Channel.objects.create(name="Baking")
        video = Video.objects.create(channel=channel, title="Sourdough")
        video.refresh_from_db()
        self.assertEqual(video.likes, 0)
