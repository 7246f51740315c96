import pickle

from nnviz.training.packing import Packer
from tests.samples import leaves_file, opened


def test_own_data_goes_to_a_worker_once_until_other_data_does(tmp_path):
    one, other = (opened(leaves_file(tmp_path), split_seed=seed)[0] for seed in (1, 2))
    packer, sent = Packer(), []
    for lesson in (one, one.changed({"eta": 2}), other, one):
        packer.send(lesson, sent.append)
        features = pickle.loads(sent[-1]).data.training().features
        assert (features == lesson.data.training().features).all()
    assert [len(each) < len(sent[0]) / 2 for each in sent] == [False, True, False, False]
