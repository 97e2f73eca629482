"""Process Documents, the steps that work inside it, and other operators on text."""

from portwire.operators.text.combine_texts import CombineTexts
from portwire.operators.text.concordance import Concordance
from portwire.operators.text.create_document import CreateDocument
from portwire.operators.text.cut_text import CutText
from portwire.operators.text.detect_language import DetectLanguage
from portwire.operators.text.extract_keywords import ExtractKeywords
from portwire.operators.text.filter_stopwords import FilterStopwords
from portwire.operators.text.filter_tokens import FilterTokens
from portwire.operators.text.find_phrases import FindPhrases
from portwire.operators.text.generate_n_grams import GenerateNGrams
from portwire.operators.text.join_phrases import JoinPhrases
from portwire.operators.text.lemmatize import Lemmatize
from portwire.operators.text.process_documents import ProcessDocuments
from portwire.operators.text.replace_patterns import ReplacePatterns
from portwire.operators.text.replace_tokens import ReplaceTokens
from portwire.operators.text.split_text import SplitText
from portwire.operators.text.stem import Stem
from portwire.operators.text.strip_html import StripHtml
from portwire.operators.text.tokenize import Tokenize
from portwire.operators.text.transform_cases import TransformCases

OPERATORS = (
    ProcessDocuments,
    TransformCases,
    Tokenize,
    FilterStopwords,
    FilterTokens,
    ReplaceTokens,
    ReplacePatterns,
    StripHtml,
    Stem,
    Lemmatize,
    GenerateNGrams,
    JoinPhrases,
    FindPhrases,
    ExtractKeywords,
    Concordance,
    CreateDocument,
    SplitText,
    CutText,
    CombineTexts,
    DetectLanguage,
)
