"""Well-known venues whose acronyms and names cannot be derived from each other, and their DOI prefixes."""

from typing import NamedTuple


class KnownVenue(NamedTuple):
    acronyms: tuple[str, ...]  # the first identifies the venue
    names: tuple[str, ...]
    doi_prefixes: frozenset[str] | None  # every prefix that its papers carry; None if that is not settled
    has_companion: bool  # a second volume of full papers, which people cite by the conference's name


def _venue(acronyms: str, *names: str, prefixes: str | None = None, has_companion: bool = False) -> KnownVenue:
    doi_prefixes = None if prefixes is None else frozenset(prefixes.split())
    return KnownVenue(tuple(acronyms.split()), names, doi_prefixes, has_companion)


_ACM, _IEEE, _ACL = "10.1145", "10.1109", "10.18653 10.3115"

# A name with "Conference" in it is recognised only where the citation names a meeting too.
KNOWN_VENUES = (
    _venue(
        "NeurIPS NIPS",
        "Neural Information Processing Systems",
        "Advances in Neural Information Processing Systems",
        prefixes="10.52202 10.7551",
    ),
    _venue("ICML", "Conference on Machine Learning", prefixes=_ACM),
    _venue("ICLR", "Learning Representations", prefixes=""),
    _venue("AISTATS", "Artificial Intelligence and Statistics", prefixes=""),
    _venue("UAI", "Uncertainty in Artificial Intelligence"),
    _venue("COLT", "Conference on Learning Theory", "Conference on Computational Learning Theory"),
    _venue("MLSys SysML", "Machine Learning and Systems"),
    _venue("CoRL", "Conference on Robot Learning", prefixes=""),
    _venue("AAAI", "AAAI Conference on Artificial Intelligence", prefixes="10.1609"),
    _venue("IJCAI", "Joint Conference on Artificial Intelligence", prefixes="10.24963 10.5591"),
    _venue("ECAI", "European Conference on Artificial Intelligence"),
    _venue("AAMAS", "Conference on Autonomous Agents and Multiagent Systems"),
    _venue("ECML", "European Conference on Machine Learning"),
    _venue("JMLR", "Journal of Machine Learning Research", prefixes="10.1162"),
    _venue("TMLR", "Transactions on Machine Learning Research", prefixes=""),
    _venue("TPAMI PAMI", "Transactions on Pattern Analysis and Machine Intelligence", prefixes=_IEEE),
    _venue(
        "CVPR",
        "Computer Vision and Pattern Recognition",
        "Computer Society Conference on Computer Vision and Pattern Recognition",
        prefixes=_IEEE,
    ),
    _venue("ICCV", "Conference on Computer Vision", prefixes=_IEEE),
    _venue("ECCV", "European Conference on Computer Vision", "Computer Vision ECCV", prefixes="10.1007"),
    _venue("BMVC", "British Machine Vision Conference"),
    _venue("WACV", "Winter Conference on Applications of Computer Vision", prefixes=_IEEE),
    _venue("MICCAI", "Medical Image Computing and Computer Assisted Intervention", prefixes="10.1007"),
    _venue("ICASSP", "Conference on Acoustics, Speech and Signal Processing", prefixes=_IEEE),
    _venue("Interspeech", "Conference of the Speech Communication Association", prefixes="10.21437"),
    _venue("ICRA", "Conference on Robotics and Automation", prefixes=_IEEE),
    _venue("IROS", "Conference on Intelligent Robots and Systems", prefixes=_IEEE),
    _venue("ACL", "Meeting of the Association for Computational Linguistics", prefixes=_ACL),
    _venue("EMNLP", "Empirical Methods in Natural Language Processing", prefixes=_ACL),
    _venue(
        "NAACL",
        "North American Chapter of the Association for Computational Linguistics",
        "Nations of the Americas Chapter of the Association for Computational Linguistics",
        prefixes=_ACL,
    ),
    _venue("EACL", "European Chapter of the Association for Computational Linguistics", prefixes=_ACL),
    _venue("COLING", "Conference on Computational Linguistics"),
    _venue("CoNLL", "Computational Natural Language Learning", prefixes=_ACL),
    _venue("LREC", "Conference on Language Resources and Evaluation"),
    _venue("TACL", "Transactions of the Association for Computational Linguistics"),
    _venue("KDD SIGKDD", "Conference on Knowledge Discovery and Data Mining", prefixes=_ACM),
    _venue("SDM", "SIAM Conference on Data Mining", prefixes="10.1137"),
    _venue("ICDM", "Conference on Data Mining"),
    _venue("WSDM", "Web Search and Data Mining", prefixes=_ACM),
    _venue("WWW TheWebConf", "World Wide Web Conference", "The Web Conference", prefixes=_ACM, has_companion=True),
    _venue("SIGIR", "Research and Development in Information Retrieval", prefixes=f"{_ACM} 10.1007"),
    _venue("CIKM", "Conference on Information and Knowledge Management", prefixes=_ACM),
    _venue("RecSys", "Conference on Recommender Systems", prefixes=_ACM),
    _venue("ASONAM", "Advances in Social Networks Analysis and Mining"),
    _venue("SIGMOD", "Conference on Management of Data", prefixes=_ACM),
    _venue("VLDB PVLDB", "Very Large Data Bases", "Proceedings of the VLDB Endowment"),
    _venue("ICDE", "Conference on Data Engineering", prefixes=_IEEE),
    _venue("CIDR", "Innovative Data Systems Research"),
    _venue("CHI SIGCHI", "Human Factors in Computing Systems", prefixes=_ACM),
    _venue("UIST", "User Interface Software and Technology", prefixes=_ACM),
    _venue("MM", "Conference on Multimedia", prefixes=_ACM),
    _venue("STOC", "Symposium on Theory of Computing", prefixes=_ACM),
    _venue("FOCS", "Symposium on Foundations of Computer Science", prefixes=_IEEE),
    _venue("SODA", "Symposium on Discrete Algorithms", "SIAM Symposium on Discrete Algorithms"),
    _venue("POPL", "Principles of Programming Languages"),
    _venue("PLDI", "Programming Language Design and Implementation"),
    _venue("ICSE", "Conference on Software Engineering"),
    _venue("OSDI", "Operating Systems Design and Implementation"),
    _venue("SOSP", "Symposium on Operating Systems Principles", prefixes=_ACM),
    _venue("NSDI", "Networked Systems Design and Implementation"),
    _venue("CCS", "Conference on Computer and Communications Security", prefixes=_ACM),
    _venue("PNAS", "Proceedings of the National Academy of Sciences", prefixes="10.1073"),
    _venue("NEJM", "New England Journal of Medicine", prefixes="10.1056"),
    _venue("JAMA", "Journal of the American Medical Association", prefixes="10.1001"),
    _venue("BMJ", "British Medical Journal", prefixes="10.1136"),
)
