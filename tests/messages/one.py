from analytics import api


def draft(view, learner_id):
    return api.messages(view, learner_ids=[learner_id])["body"][0]
