# Generated from the operators by `python docs/make_reference.py`.
# fmt: off
# ruff: noqa
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from portwire.interface.data import Data
from portwire.interface.calls import Steps
from portwire.interface.result import Result

def __getattr__(name: str) -> Callable[..., Result]: ...  # the operators of plug-ins

def retrieve(
    file: str | PathLike[str] = '',
    *,
    guess_text: bool = True,
    columns: Sequence[Any] | Mapping[str, Any] = [],
    encoding: str = '',
    column_separators: str = '',
    comment_characters: str = '',
    format: Literal['automatic', 'delimited', 'lines', 'spreadsheet', 'parquet', 'json', 'xml', 'arff', 'svmlight', 'stored'] = 'automatic',
    archive_member: str = '',
    sheet_name: str = '',
    imported_cell_range: str = '',
    row_path: str = '',
    column_paths: Sequence[Any] | Mapping[str, Any] = [],
    first_row_as_names: bool = True,
    starting_row: int = 0,
    use_quotes: bool = True,
    quotes_character: str = '"',
    separator_pattern: str = '',
    columns_by_place: Sequence[Any] | Mapping[str, Any] = [],
    guess_types: bool = True,
    unreadable_as_missing: bool = False,
    decimal_character: Literal['automatic', '.', ','] = 'automatic',
    date_format: str = '',
    box: str = '',
) -> Result:
    """Reads a table from CSV, Excel, OpenDocument, Parquet, JSON, XML, ARFF, SVMlight or text."""

def read_documents(
    folder: str | PathLike[str] = '',
    *,
    file_pattern: str = '',
    encoding: str = '',
    box: str = '',
) -> Result:
    """Reads a folder of text, HTML, PDF and Word files, and gives a row for each."""

def read_galaxy_tools(folder: str | PathLike[str] = '', *, box: str = '') -> Result:
    """Reads the XML wrappers of Galaxy tools, and gives a row for each tool."""

def read_wikipedia(
    exa: Data | None = None,
    *,
    titles_from: Literal['list', 'column'] = 'list',
    titles: str = '',
    title_column: str = '',
    language: str = 'en',
    only_introduction: bool = False,
    contact: str = '',
    api_address: str = '',
    box: str = '',
) -> Result:
    """Fetches Wikipedia articles by their titles, as plain text."""

def create_table(
    text: str = 'name,value\na,1\nb,2',
    *,
    columns: Sequence[Any] | Mapping[str, Any] = [],
    decimal_character: Literal['automatic', '.', ','] = 'automatic',
    date_format: str = '',
    column_separators: str = '',
    comment_characters: str = '',
    starting_row: int = 0,
    guess_types: bool = True,
    guess_text: bool = True,
    box: str = '',
) -> Result:
    """Makes a small table from text that you type or paste, also from a spreadsheet."""

def read_database(
    database: str | PathLike[str] = '',
    *,
    password_variable: str = '',
    query: str = '',
    guess_text: bool = True,
    box: str = '',
) -> Result:
    """Reads the result of a SQL query. It never changes the database."""

def write_table(
    inp: Data,
    *,
    file: str | PathLike[str] = '',
    format: Literal['automatic', 'delimited', 'lines', 'spreadsheet', 'parquet', 'json', 'xml', 'arff', 'svmlight'] = 'automatic',
    column_separator: str = '',
    encoding: str = 'UTF-8',
    write_attribute_names: bool = True,
    append_to_file: bool = False,
    date_format: str = '',
    sheet_name: str = '',
    box: str = '',
) -> Result:
    """Writes a table as CSV, TSV, Excel, OpenDocument, Parquet, JSON, XML, ARFF, SVMlight or
    lines."""

def write_database(
    inp: Data,
    *,
    database: str | PathLike[str] = '',
    password_variable: str = '',
    table_name: str = '',
    if_exists: Literal['fail', 'append', 'replace'] = 'fail',
    schema_name: str = '',
    box: str = '',
) -> Result:
    """Writes a table into a database, in one transaction: if it fails, nothing has changed."""

def store(inp: Data, *, file: str | PathLike[str] = '', box: str = '') -> Result:
    """Keeps any value in a file, from which Retrieve brings it back whole."""

def generate_data(
    use_local_random_seed: bool = False,
    *,
    local_random_seed: int = 1992,
    number_examples: int = 100,
    number_of_attributes: int = 5,
    attributes_lower_bound: float = 0.0,
    attributes_upper_bound: float = 1.0,
    box: str = '',
) -> Result:
    """Makes a table of random numbers, spread evenly over a range."""

def select_attributes(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    box: str = '',
) -> Result:
    """Keeps some columns and drops the rest."""

def set_role(
    exa: Data | None = None,
    *,
    attribute_name: str = '',
    target_role: str = 'label',
    set_additional_roles: Sequence[Any] | Mapping[str, Any] = [],
    swap_with: str = '',
    box: str = '',
) -> Result:
    """Marks a column as the id, the label, the prediction or another special role."""

def change_type(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    target_type: Literal['text', 'nominal', 'binominal', 'integer', 'real', 'date_time', 'label_set'] = 'text',
    decimal_character: Literal['.', ','] = '.',
    date_format: str = '',
    delimiter: str = '',
    fractions: Literal['refuse', 'round', 'cut off'] = 'refuse',
    number_format: str = '',
    unreadable_as_missing: bool = False,
    source_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'any',
    box: str = '',
) -> Result:
    """Turns columns into text, nominal values, numbers, dates or label sets."""

def filter_examples(
    exa: Data | None = None,
    *,
    condition_class: Literal['custom_filters', 'expression', 'attribute_value_filter', 'all', 'correct_predictions', 'wrong_predictions', 'no_missing_attributes', 'missing_attributes', 'no_missing_labels', 'missing_labels'] = 'custom_filters',
    filters_list: Sequence[Any] | Mapping[str, Any] = [],
    filters_logic_and: bool = True,
    parameter_string: str = '',
    parameter_expression: str = '',
    invert_filter: bool = False,
    box: str = '',
) -> Result:
    """Keeps the rows that meet your conditions. The others come out at unm."""

def process_documents(
    exa: Data | None = None,
    wor: Data | None = None,
    phr: Data | None = None,
    *,
    steps: Steps | None = None,
    vector_creation: Literal['TF-IDF', 'Term Frequency', 'Term Occurrences', 'Binary Term Occurrences', 'custom'] = 'TF-IDF',
    term_frequency: Literal['count', 'binary', 'share of the document', 'logarithm', 'BM25'] = 'count',
    k1: float = 1.5,
    b: float = 0.75,
    inverse_document_frequency: Literal['none', 'ln(D/df)', 'smoothed', 'log10(D/(1+df))', 'BM25'] = 'smoothed',
    idf_power: float = 1.0,
    row_scaling: Literal['none', 'length 1', 'sum 1'] = 'length 1',
    prune_method: Literal['none', 'absolute', 'percentual', 'by ranking'] = 'none',
    prune_below_absolute: int = 2,
    prune_above_absolute: int = 1000000000,
    prune_below_percent: float = 3.0,
    prune_above_percent: float = 30.0,
    prune_below_rank: float = 0.05,
    prune_above_rank: float = 0.95,
    most_words: int = 0,
    select_attributes_and_weights: bool = False,
    specify_weights: Sequence[Any] | Mapping[str, Any] = [],
    spell_stems: bool = False,
    keep_source_text: bool = True,
    keep_text: bool = False,
    add_meta_information: bool = True,
    create_word_vector: bool = True,
    box: str = '',
) -> Result:
    """Turns the text of each row into a vector of word weights."""

def transform_cases(
    doc: Data | None = None,
    *,
    transform_to: Literal['lower case', 'upper case'] = 'lower case',
    box: str = '',
) -> Result:
    """Puts all letters in lower or upper case, so that 'Error' and 'error' are one word."""

def tokenize(
    doc: Data | None = None,
    *,
    mode: Literal['words', 'letters and digits', 'technical terms', 'non letters', 'word breaks', 'specify characters', 'regular expression', 'linguistic sentences', 'linguistic tokens'] = 'words',
    characters: str = '.:',
    expression: str = '\\s+',
    box: str = '',
) -> Result:
    """Splits text into tokens."""

def filter_stopwords(
    doc: Data | None = None,
    *,
    source: Literal['language', 'file', 'none'] = 'language',
    language: Literal['English', 'Arabic', 'Armenian', 'Basque', 'Brazilian', 'Bulgarian', 'Catalan', 'Chinese', 'Czech', 'Danish', 'Dutch', 'Finnish', 'French', 'Galician', 'German', 'Greek', 'Hindi', 'Hungarian', 'Indonesian', 'Irish', 'Italian', 'Japanese', 'Korean', 'Kurdish', 'Latin', 'Latvian', 'Lithuanian', 'Marathi', 'Norwegian', 'Persian', 'Polish', 'Portuguese', 'Romanian', 'Russian', 'Slovak', 'Slovenian', 'Spanish', 'Swedish', 'Thai', 'Turkish', 'Ukrainian', 'Urdu'] = 'English',
    file: str | PathLike[str] = '',
    encoding: str = '',
    additional_words: Sequence[str] = [],
    exceptions: Sequence[str] = [],
    case_sensitive: bool = False,
    box: str = '',
) -> Result:
    """Removes very common words, such as 'the' and 'of'."""

def filter_tokens(
    doc: Data | None = None,
    *,
    condition: Literal['length', 'equals', 'contains', 'matches', 'contains match'] = 'length',
    min_chars: int = 4,
    max_chars: int = 25,
    string: str = '',
    regular_expression: str = '',
    case_sensitive: bool = False,
    invert_condition: bool = False,
    box: str = '',
) -> Result:
    """Keeps the tokens of a certain length or content, and removes the others."""

def replace_tokens(
    doc: Data | None = None,
    *,
    replacements: Sequence[Any] | Mapping[str, Any] = [],
    case_sensitive: bool = False,
    box: str = '',
) -> Result:
    """Replaces whole tokens, so that spellings and synonyms count as one word."""

def replace_patterns(
    doc: Data | None = None,
    *,
    source: Literal['list', 'stem dictionary'] = 'list',
    replacements: Sequence[Any] | Mapping[str, Any] = [],
    whole_tokens: bool = False,
    file: str | PathLike[str] = '',
    box: str = '',
) -> Result:
    """Replaces the matches of regular expressions: in the text before Tokenize, else in each
    token."""

def strip_html(doc: Data | None = None, *, keep_tags: bool = False, box: str = '') -> Result:
    """Leaves of HTML the text that a reader sees. Put it before Tokenize."""

def stem(
    doc: Data | None = None,
    *,
    algorithm: Literal['Snowball', 'Porter'] = 'Snowball',
    language: Literal['English', 'Arabic', 'Armenian', 'Basque', 'Catalan', 'Czech', 'Danish', 'Dutch', 'Dutch Porter', 'Esperanto', 'Estonian', 'Finnish', 'French', 'German', 'Greek', 'Hindi', 'Hungarian', 'Indonesian', 'Irish', 'Italian', 'Lithuanian', 'Nepali', 'Norwegian', 'Persian', 'Polish', 'Porter', 'Portuguese', 'Romanian', 'Russian', 'Serbian', 'Sesotho', 'Spanish', 'Swedish', 'Tamil', 'Turkish', 'Yiddish'] = 'English',
    box: str = '',
) -> Result:
    """Cuts words to their stems, so that 'connected' and 'connection' count as one."""

def lemmatize(
    doc: Data | None = None,
    *,
    language: Literal['English', 'Albanian', 'Ancient Greek', 'Arabic', 'Armenian', 'Asturian', 'Bulgarian', 'Catalan', 'Czech', 'Danish', 'Dutch', 'Esperanto', 'Estonian', 'Finnish', 'French', 'Galician', 'Georgian', 'German', 'Greek', 'Hebrew', 'Hindi', 'Hungarian', 'Icelandic', 'Indonesian', 'Irish', 'Italian', 'Latin', 'Latvian', 'Lithuanian', 'Luxembourgish', 'Macedonian', 'Malay', 'Malayalam', 'Manx', 'Middle English', 'Northern Sami', 'Norwegian', 'Norwegian Nynorsk', 'Persian', 'Polish', 'Portuguese', 'Romanian', 'Russian', 'Scottish Gaelic', 'Serbo-Croatian', 'Slovak', 'Slovenian', 'Spanish', 'Swahili', 'Swedish', 'Tagalog', 'Turkish', 'Ukrainian', 'Welsh'] = 'English',
    box: str = '',
) -> Result:
    """Replaces each word by its dictionary form, which unlike a stem is a real word."""

def generate_n_grams(
    doc: Data | None = None,
    *,
    unit: Literal['terms', 'characters'] = 'terms',
    max_length: int = 2,
    length: int = 3,
    up_to_length: int = 0,
    word_edges: bool = False,
    keep_terms: bool = False,
    box: str = '',
) -> Result:
    """Adds runs of neighbouring tokens, such as 'new_york', or splits tokens into pieces."""

def join_phrases(doc: Data | None = None, *, phrases: Sequence[str] = [], box: str = '') -> Result:
    """Makes one token of each phrase that you list, in place of its words."""

def find_phrases(
    exa: Data | None = None,
    *,
    columns: Sequence[str] = [],
    measure: Literal['log-likelihood', 'normalised PMI'] = 'log-likelihood',
    min_log_likelihood: float = 10.83,
    min_pmi: float = 0.5,
    min_count: int = 3,
    most: int = 200,
    without_stop_words: bool = True,
    language: Literal['English', 'Arabic', 'Armenian', 'Basque', 'Brazilian', 'Bulgarian', 'Catalan', 'Chinese', 'Czech', 'Danish', 'Dutch', 'Finnish', 'French', 'Galician', 'German', 'Greek', 'Hindi', 'Hungarian', 'Indonesian', 'Irish', 'Italian', 'Japanese', 'Korean', 'Kurdish', 'Latin', 'Latvian', 'Lithuanian', 'Marathi', 'Norwegian', 'Persian', 'Polish', 'Portuguese', 'Romanian', 'Russian', 'Slovak', 'Slovenian', 'Spanish', 'Swedish', 'Thai', 'Turkish', 'Ukrainian', 'Urdu'] = 'English',
    box: str = '',
) -> Result:
    """Finds pairs of words that stand side by side far more often than by chance."""

def extract_keywords(
    exa: Data | None = None,
    mod: Data | None = None,
    *,
    k: int = 5,
    title_column: str = '',
    without_title_words: bool = False,
    among_most_frequent: int = 0,
    box: str = '',
) -> Result:
    """Lists each document's heaviest words, and draws them as bars and as word clouds."""

def concordance(
    exa: Data | None = None,
    mod: Data | None = None,
    *,
    words: Sequence[str] = [],
    columns: Sequence[str] = [],
    width: int = 60,
    most: int = 100000,
    box: str = '',
) -> Result:
    """Lists each place where some words or phrases stand, with the text to their left and
    right."""

def create_document(
    source: Literal['typed', 'file'] = 'typed',
    *,
    text: str = '',
    file: str | PathLike[str] = '',
    encoding: str = '',
    column: str = 'text',
    label: str = '',
    box: str = '',
) -> Result:
    """Makes a table of one row from what you type, or from a text, HTML, PDF or Word file."""

def split_text(
    exa: Data | None = None,
    *,
    column: str = '',
    into: Literal['sentences', 'paragraphs', 'lines', 'words'] = 'sentences',
    words: int = 100,
    box: str = '',
) -> Result:
    """Makes a row of each sentence, paragraph, line or run of words of a text."""

def cut_text(
    exa: Data | None = None,
    *,
    attribute: str = '',
    regular_expression: str = '',
    box: str = '',
) -> Result:
    """Makes a row of each match of a regular expression, or of its first group if it has one."""

def combine_texts(
    exa: Data | None = None,
    *,
    columns: Sequence[str] = [],
    one_for: Literal['each row', 'each value', 'the table'] = 'each row',
    group_column: str = '',
    separator: Literal['space', 'line break', 'blank line'] = 'space',
    name: str = 'text',
    box: str = '',
) -> Result:
    """Joins texts into one: those of a row's columns, of a group's rows, or of the whole
    table."""

def detect_language(
    exa: Data | None = None,
    *,
    columns: Sequence[str] = [],
    languages: Sequence[str] = [],
    min_confidence: float = 0.3,
    box: str = '',
) -> Result:
    """Adds the language of each row's text, and the confidence in it."""

def extract_topics(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    number_of_topics: int = 8,
    method: Literal['LDA', 'NMF'] = 'LDA',
    names: Sequence[Any] | Mapping[str, Any] = [],
    top_words: int = 10,
    keep_word_vectors: bool = True,
    typical_rows: int = 5,
    iterations: int = 40,
    box: str = '',
) -> Result:
    """Finds what the rows are about: groups of words that occur together."""

def compare_words(
    exa: Data | None = None,
    *,
    attribute: str = '',
    count: Literal['rows', 'occurrences'] = 'rows',
    period: Literal['year', 'month', 'day'] = 'month',
    box: str = '',
) -> Result:
    """Finds the words that set each group of rows apart from the other rows."""

def score_by_dictionary(
    exa: Data | None = None,
    dic: Data | None = None,
    *,
    attribute: str = '',
    term_column: str = '',
    category_column: str = '',
    weight_column: str = '',
    negation: Literal['ignore', 'reverse the weight', 'do not count'] = 'ignore',
    negation_words: Sequence[str] = ['not', 'no', 'never', 'without', 'cannot', 'hardly', 'neither', 'nor', "*n't"],
    negation_reach: int = 3,
    negation_ends: Sequence[str] = ['but'],
    per_hundred_words: bool = False,
    case_sensitive: bool = False,
    box: str = '',
) -> Result:
    """Adds up, for each category of a dictionary, the weights of the terms that a text holds."""

def sentiment(
    exa: Data | None = None,
    *,
    attribute: str = '',
    neutral_within: float = 0.05,
    box: str = '',
) -> Result:
    """Rates English text from −1, most negative, to 1, most positive. It needs no training."""

def data_to_similarity_data(
    exa: Data | None = None,
    *,
    measure_types: Literal['MixedMeasures', 'NominalMeasures', 'NumericalMeasures', 'BregmanDivergences', 'SetMeasures'] = 'MixedMeasures',
    mixed_measure: Literal['MixedEuclideanDistance'] = 'MixedEuclideanDistance',
    nominal_measure: Literal['NominalDistance', 'DiceSimilarity', 'JaccardSimilarity', 'KulczynskiSimilarity', 'RogersTanimotoSimilarity', 'RussellRaoSimilarity', 'SimpleMatchingSimilarity'] = 'NominalDistance',
    numerical_measure: Literal['EuclideanDistance', 'CamberraDistance', 'ChebychevDistance', 'CorrelationSimilarity', 'CosineSimilarity', 'DiceSimilarity', 'DynamicTimeWarpingDistance', 'InnerProductSimilarity', 'JaccardSimilarity', 'KernelEuclideanDistance', 'ManhattanDistance', 'MaxProductSimilarity', 'OverlapSimilarity'] = 'EuclideanDistance',
    divergence: Literal['GeneralizedIDivergence', 'ItakuraSaitoDistance', 'KLDivergence', 'LogarithmicLoss', 'LogisticLoss', 'MahalanobisDistance', 'SquaredEuclideanDistance', 'SquaredLoss'] = 'GeneralizedIDivergence',
    set_measure: Literal['JaccardSimilarity', 'DiceSimilarity', 'OverlapSimilarity'] = 'JaccardSimilarity',
    kernel_type: Literal['radial', 'dot', 'polynomial', 'sigmoid'] = 'radial',
    kernel_gamma: float = 1.0,
    kernel_degree: float = 3.0,
    kernel_a: float = 1.0,
    kernel_b: float = 0.0,
    words_alone: bool = True,
    self_pairs: bool = True,
    each_pair_once: bool = False,
    only_top_k: bool = False,
    k: int = 10,
    group_column: str = '',
    carry_columns: Sequence[str] = [],
    box: str = '',
) -> Result:
    """Compares every row with every other, and gives a row for each pair."""

def cross_distances(
    req: Data | None = None,
    ref: Data | None = None,
    *,
    measure_types: Literal['MixedMeasures', 'NominalMeasures', 'NumericalMeasures', 'BregmanDivergences', 'SetMeasures'] = 'MixedMeasures',
    mixed_measure: Literal['MixedEuclideanDistance'] = 'MixedEuclideanDistance',
    nominal_measure: Literal['NominalDistance', 'DiceSimilarity', 'JaccardSimilarity', 'KulczynskiSimilarity', 'RogersTanimotoSimilarity', 'RussellRaoSimilarity', 'SimpleMatchingSimilarity'] = 'NominalDistance',
    numerical_measure: Literal['EuclideanDistance', 'CamberraDistance', 'ChebychevDistance', 'CorrelationSimilarity', 'CosineSimilarity', 'DiceSimilarity', 'DynamicTimeWarpingDistance', 'InnerProductSimilarity', 'JaccardSimilarity', 'KernelEuclideanDistance', 'ManhattanDistance', 'MaxProductSimilarity', 'OverlapSimilarity'] = 'EuclideanDistance',
    divergence: Literal['GeneralizedIDivergence', 'ItakuraSaitoDistance', 'KLDivergence', 'LogarithmicLoss', 'LogisticLoss', 'MahalanobisDistance', 'SquaredEuclideanDistance', 'SquaredLoss'] = 'GeneralizedIDivergence',
    set_measure: Literal['JaccardSimilarity', 'DiceSimilarity', 'OverlapSimilarity'] = 'JaccardSimilarity',
    kernel_type: Literal['radial', 'dot', 'polynomial', 'sigmoid'] = 'radial',
    kernel_gamma: float = 1.0,
    kernel_degree: float = 3.0,
    kernel_a: float = 1.0,
    kernel_b: float = 0.0,
    words_alone: bool = True,
    only_top_k: bool = False,
    k: int = 10,
    carry_request: Sequence[str] = [],
    carry_reference: Sequence[Any] | Mapping[str, Any] = [],
    box: str = '',
) -> Result:
    """Compares each row of one table with each row of another, to search or to link records."""

def combine_similarities(
    *sim: Data | None,
    kno: Data | None = None,
    wei: Data | None = None,
    matches: Literal['known pairs', 'shared categories'] = 'known pairs',
    category_column: str = '',
    first_column: str = '',
    second_column: str = '',
    group_column: str = '',
    method: Literal['average', 'fixed weights', 'gradient descent', 'learned'] = 'average',
    sources: Sequence[Any] | Mapping[str, Any] = [],
    scale_rows: bool = False,
    iterations: int = 100,
    folds: int = 5,
    self_pairs: bool = False,
    only_top_k: bool = False,
    k: int = 10,
    box: str = '',
) -> Result:
    """Joins several similarities of the same rows into one, as a weighted sum."""

def group_duplicates(sim: Data | None = None, *, box: str = '') -> Result:
    """Puts rows that are paired, directly or through others, into one group."""

def performance_ranking(
    sim: Data | None = None,
    kno: Data | None = None,
    *,
    matches: Literal['known pairs', 'shared categories'] = 'known pairs',
    category_column: str = '',
    first_column: str = '',
    second_column: str = '',
    group_column: str = '',
    k: int = 0,
    main_criterion: Literal['precision_at_k', 'recall_at_k', 'hit_rate', 'mrr', 'map', 'ndcg', 'best_f1'] = 'precision_at_k',
    box: str = '',
) -> Result:
    """Judges a pair table against known pairs, or against the categories that rows share."""

def embed_documents(
    exa: Data | None = None,
    *,
    columns: Sequence[str] = [],
    source: Literal['folder', 'Hugging Face hub'] = 'folder',
    folder: str | PathLike[str] = '',
    hub_model: str = 'Xenova/all-MiniLM-L6-v2',
    pieces: int = 1,
    piece_tokens: int = 256,
    box: str = '',
) -> Result:
    """Gives each row a vector of its meaning, from a pretrained sentence-embedding model."""

def doc2vec(
    exa: Data | None = None,
    *,
    columns: Sequence[str] = [],
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    dimensions: int = 100,
    epochs: int = 40,
    least_count: int = 2,
    box: str = '',
) -> Result:
    """Learns a vector for each row from the words of your own texts."""

def map_documents(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    colour: str = '',
    perplexity: float = 30.0,
    most_rows: int = 2000,
    box: str = '',
) -> Result:
    """Places the rows on a plane so that similar ones lie together, and draws that map."""

def generate_attributes(
    exa: Data | None = None,
    *,
    function_descriptions: Sequence[Any] | Mapping[str, Any] = [],
    keep_all: bool = True,
    box: str = '',
) -> Result:
    """Computes new columns from expressions, or replaces old ones."""

def rename(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = True,
    rename_attributes: Sequence[Any] | Mapping[str, Any] = [],
    replace_what: str = '',
    replace_by: str = '',
    generic_name_stem: str = '',
    rename_words: bool = False,
    box: str = '',
) -> Result:
    """Gives columns new names, one by one or by a pattern."""

def reorder(
    exa: Data | None = None,
    *,
    attribute_ordering: Sequence[str] = [],
    sort_others: bool = False,
    descending: bool = False,
    others: Literal['after', 'before', 'drop'] = 'after',
    use_regular_expressions: bool = False,
    skip_absent: bool = False,
    box: str = '',
) -> Result:
    """Changes the order of the columns. Word columns stay last."""

def generate_id(
    exa: Data | None = None,
    *,
    offset: int = 0,
    create_nominal_ids: bool = False,
    replace_id: bool = False,
    box: str = '',
) -> Result:
    """Numbers the rows in a new column with the role id. The former id column becomes regular."""

def split(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    split_pattern: str = ',',
    split_mode: Literal['ordered_split', 'unordered_split'] = 'ordered_split',
    trim_parts: bool = True,
    box: str = '',
) -> Result:
    """Splits the values of a column into several columns. Parts of text are text too."""

def extract_pattern(
    exa: Data | None = None,
    *,
    attribute: str = '',
    regular_expression: str = '',
    box: str = '',
) -> Result:
    """Makes a column of each group in a regular expression's first match."""

def aggregate_columns(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    attribute_name: str = 'total',
    aggregation_function: Literal['sum', 'average', 'count', 'minimum', 'maximum', 'median', 'mode', 'standard_deviation', 'variance', 'product'] = 'sum',
    ignore_missings: bool = True,
    keep_all: bool = True,
    box: str = '',
) -> Result:
    """Adds a column with the sum, the average or another figure of each row's numbers."""

def date_to_numerical(
    exa: Data | None = None,
    *,
    attribute_name: str = '',
    time_unit: Literal['year', 'half year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond'] = 'year',
    relative_to: Literal['usual', 'epoch', 'era', 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'] = 'usual',
    keep_old_attribute: bool = True,
    box: str = '',
) -> Result:
    """Takes one part of a date as a number, such as its month or its day of the week."""

def remove_useless(
    exa: Data | None = None,
    *,
    method: Literal['hardly vary', 'correlate'] = 'hardly vary',
    numerical_min_deviation: float = 0.0,
    nominal_useless_above: float = 1.0,
    nominal_useless_below: float = 0.0,
    nominal_remove_id_like: bool = False,
    correlation: float = 0.95,
    use_absolute_correlation: bool = True,
    keep_later: bool = False,
    box: str = '',
) -> Result:
    """Drops the regular columns and words that hardly vary, or that repeat an earlier one."""

def weight_classes(exa: Data | None = None, *, total_weight: float = 0.0, box: str = '') -> Result:
    """Weights the rows so that each class of the label weighs the same in all."""

def convert_json(
    exa: Data | None = None,
    *,
    direction: Literal['JSON to columns', 'rows to JSON'] = 'JSON to columns',
    attribute_name: str = '',
    keep_all: bool = True,
    ignore_arrays: bool = False,
    generate_array: bool = False,
    include_missing_values: bool = False,
    box: str = '',
) -> Result:
    """Writes each row as a JSON text, or reads a column of JSON texts into columns."""

def sort(
    exa: Data | None = None,
    *,
    sort_by: Sequence[Any] | Mapping[str, Any] = [],
    box: str = '',
) -> Result:
    """Orders the rows by some columns. Missing values come last, and ties keep their order."""

def sample(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    sample: Literal['absolute', 'relative', 'probability'] = 'absolute',
    sample_size: int = 100,
    sample_ratio: float = 0.1,
    sampling: Literal['simple', 'stratified', 'per class', 'bootstrap'] = 'simple',
    classes: Sequence[Any] | Mapping[str, Any] = [],
    box: str = '',
) -> Result:
    """Draws some of the rows at random. They keep their order."""

def shuffle(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    box: str = '',
) -> Result:
    """Puts the rows in a random order, the same on every run."""

def split_data(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    sampling_type: Literal['automatic', 'linear sampling', 'shuffled sampling', 'stratified sampling', 'every n-th row'] = 'automatic',
    partitions: Sequence[Any] | Mapping[str, Any] = [{'ratio': 0.7}, {'ratio': 0.3}],
    box: str = '',
) -> Result:
    """Divides the rows among several outputs. With the same seed, the parts are RapidMiner's."""

def filter_range(
    exa: Data | None = None,
    *,
    first_example: int = 1,
    last_example: int = 100,
    invert_filter: bool = False,
    box: str = '',
) -> Result:
    """Keeps the rows from one number to another."""

def remove_duplicates(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    treat_missing_values_as_duplicates: bool = True,
    box: str = '',
) -> Result:
    """Keeps the first of the rows that are equal in the chosen columns."""

def smote(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    minority_class: str = '',
    equalize_classes: bool = True,
    upsampling_size: int = 1000,
    number_of_neighbours: int = 5,
    normalize: bool = True,
    nominal_change_rate: float = 0.5,
    box: str = '',
) -> Result:
    """Adds made-up rows to a rare class, each between one of its rows and a near neighbour."""

def replace(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    replace_what: str = '',
    replace_by: str = '',
    box: str = '',
) -> Result:
    """Replaces the parts of values that match a pattern. A value that becomes empty is
    missing."""

def map(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    value_mappings: Sequence[Any] | Mapping[str, Any] = [],
    consider_regular_expressions: bool = False,
    add_default_mapping: bool = False,
    default_value: str = '?',
    condition: str = '',
    source_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'any',
    box: str = '',
) -> Result:
    """Replaces whole values by others, from a list. Write a missing value as ?."""

def trim(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    box: str = '',
) -> Result:
    """Removes the spaces before and after values. A value of spaces alone becomes missing."""

def replace_missing_values(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    default: Literal['average', 'median', 'minimum', 'maximum', 'zero', 'value', 'none'] = 'average',
    replenishment_value: str = '',
    columns: Sequence[Any] | Mapping[str, Any] = [],
    box: str = '',
) -> Result:
    """Fills the gaps in columns."""

def normalize(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    include_words: bool = False,
    method: Literal['Z-transformation', 'range transformation', 'proportion transformation', 'interquartile range', 'column sum', 'unit length'] = 'Z-transformation',
    min: float = 0.0,
    max: float = 1.0,
    constant: float = 1.0,
    box: str = '',
) -> Result:
    """Puts numeric columns on one scale. The model at mod scales new rows the same way."""

def discretize(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    include_words: bool = False,
    method: Literal['equal width', 'equal frequency', 'equal count', 'rows each', 'entropy', 'limits'] = 'equal width',
    number_of_bins: int = 2,
    use_sqrt_of_examples: bool = False,
    define_boundaries: bool = False,
    min_value: float = 0.0,
    max_value: float = 1.0,
    size_of_bins: int = 100,
    from_the_top: bool = False,
    remove_useless: bool = False,
    classes: Sequence[Any] | Mapping[str, Any] = [],
    range_name_type: Literal['long', 'short', 'interval'] = 'long',
    number_of_digits: int = 0,
    box: str = '',
) -> Result:
    """Turns numbers into named ranges. Each range includes its upper limit."""

def nominal_to_numerical(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    coding_type: Literal['dummy coding', 'effect coding', 'true or false', 'unique integers'] = 'dummy coding',
    comparison_groups: Sequence[Any] | Mapping[str, Any] = [],
    transform_binominal: bool = False,
    use_underscore_in_name: bool = False,
    box: str = '',
) -> Result:
    """Turns nominal columns into numbers."""

def numerical_to_binominal(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    min: float = 0.0,
    max: float = 0.0,
    box: str = '',
) -> Result:
    """Turns numbers into false where they lie within a range, and into true elsewhere."""

def guess_types(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    decimal_character: Literal['.', ','] = '.',
    box: str = '',
) -> Result:
    """Makes a nominal or text column integer or real, if all its values spell numbers."""

def replace_dictionary(
    exa: Data | None = None,
    dic: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    from_attribute: str = '',
    to_attribute: str = '',
    use_regular_expressions: bool = False,
    convert_to_lowercase: bool = False,
    first_match_only: bool = False,
    box: str = '',
) -> Result:
    """Replaces parts of values by a second table, which lists what to find and what to put."""

def impute_missing_values(
    exa: Data | None = None,
    *,
    steps: Steps | None = None,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    learn_on_complete_cases: bool = False,
    box: str = '',
) -> Result:
    """Fills gaps with what a learner, which you put inside, predicts from the other columns."""

def denormalize(mod: Data | None = None, *, skip_absent: bool = True, box: str = '') -> Result:
    """Makes of Normalize's model one that undoes it. Use it with Apply Model."""

def order_values(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    first_values: Sequence[str] = [],
    sort_alphabetically: bool = False,
    remove_unused: bool = False,
    box: str = '',
) -> Result:
    """Sets the order of a nominal column's values, and forgets those that no row has."""

def append(*exa: Data | None, box: str = '') -> Result:
    """Puts tables one below the other."""

def join(
    lef: Data | None = None,
    rig: Data | None = None,
    *,
    join_type: Literal['inner', 'left', 'right', 'outer', 'with a match', 'without a match', 'every pair'] = 'inner',
    key_attributes: Sequence[Any] | Mapping[str, Any] = [],
    remove_double_attributes: bool = False,
    right_suffix: str = '',
    keep_both_join_attributes: bool = False,
    left_prefix: str = '',
    left_weight: float = 1.0,
    right_prefix: str = '',
    right_weight: float = 1.0,
    box: str = '',
) -> Result:
    """Puts rows of two tables side by side where their keys are equal."""

def merge_attributes(lef: Data | None = None, rig: Data | None = None, *, box: str = '') -> Result:
    """Puts two tables with as many rows side by side, the first row next to the first."""

def aggregate(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    group_by_attributes: Sequence[str] = [],
    aggregation_attributes: Sequence[Any] | Mapping[str, Any] = [],
    word_vectors: Literal['sum', 'average', 'drop', 'as columns'] = 'sum',
    only_distinct: bool = False,
    ignore_missings: bool = True,
    count_all_combinations: bool = False,
    keep_roles: bool = True,
    box: str = '',
) -> Result:
    """Gives a row for each group of rows, with counts, sums, averages and the like."""

def pivot(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    group_by_attributes: Sequence[str] = [],
    column_grouping_attribute: str = '',
    aggregation_attributes: Sequence[Any] | Mapping[str, Any] = [],
    count_empty_cells: bool = True,
    box: str = '',
) -> Result:
    """Makes a wide table: a row for each group, and a column for each value of another column."""

def de_pivot(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'subset',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    skip_unfit: bool = False,
    index_attribute: str = 'index',
    value_attribute: str = 'value',
    keep_missings: bool = False,
    create_nominal_index: bool = True,
    box: str = '',
) -> Result:
    """Makes a long table: each chosen column of a row becomes a row with its name and its
    value."""

def transpose(exa: Data | None = None, *, box: str = '') -> Result:
    """Makes the regular columns rows, and the rows columns, named by their ids."""

def apply_model(
    unl: Data | None = None,
    mod: Data | None = None,
    *,
    least_confidence: float = 0.0,
    deciding_words: int = 0,
    box: str = '',
) -> Result:
    """Does to new rows what a model was fitted to do. Columns are matched by name."""

def group_models(*mod: Data | None, box: str = '') -> Result:
    """Makes one model of several, which Apply Model then applies in order."""

def naive_bayes(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    distribution: Literal['automatic', 'gaussian', 'multinomial'] = 'automatic',
    laplace_correction: bool = True,
    smoothing: float = 0.1,
    box: str = '',
) -> Result:
    """Picks the class in which a row's values are likeliest, taking each value by itself."""

def k_nn(
    tra: Data | None = None,
    *,
    measure_types: Literal['MixedMeasures', 'NominalMeasures', 'NumericalMeasures', 'BregmanDivergences', 'SetMeasures'] = 'MixedMeasures',
    mixed_measure: Literal['MixedEuclideanDistance'] = 'MixedEuclideanDistance',
    nominal_measure: Literal['NominalDistance', 'DiceSimilarity', 'JaccardSimilarity', 'KulczynskiSimilarity', 'RogersTanimotoSimilarity', 'RussellRaoSimilarity', 'SimpleMatchingSimilarity'] = 'NominalDistance',
    numerical_measure: Literal['EuclideanDistance', 'CamberraDistance', 'ChebychevDistance', 'CorrelationSimilarity', 'CosineSimilarity', 'DiceSimilarity', 'DynamicTimeWarpingDistance', 'InnerProductSimilarity', 'JaccardSimilarity', 'KernelEuclideanDistance', 'ManhattanDistance', 'MaxProductSimilarity', 'OverlapSimilarity'] = 'EuclideanDistance',
    divergence: Literal['GeneralizedIDivergence', 'ItakuraSaitoDistance', 'KLDivergence', 'LogarithmicLoss', 'LogisticLoss', 'MahalanobisDistance', 'SquaredEuclideanDistance', 'SquaredLoss'] = 'GeneralizedIDivergence',
    set_measure: Literal['JaccardSimilarity', 'DiceSimilarity', 'OverlapSimilarity'] = 'JaccardSimilarity',
    kernel_type: Literal['radial', 'dot', 'polynomial', 'sigmoid'] = 'radial',
    kernel_gamma: float = 1.0,
    kernel_degree: float = 3.0,
    kernel_a: float = 1.0,
    kernel_b: float = 0.0,
    balance_classes: bool = False,
    calibrate: bool = False,
    k: int = 5,
    weighted_vote: bool = True,
    standardise: bool = True,
    box: str = '',
) -> Result:
    """Lets the k most similar training rows vote, by any measure. For numbers, it averages
    them."""

def logistic_regression(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    standardise: bool = True,
    C: float = 10.0,
    max_iterations: int = 1000,
    box: str = '',
) -> Result:
    """Gives each word or column a weight for each class, and turns their sums into
    confidences."""

def linear_regression(
    tra: Data | None = None,
    *,
    standardise: bool = True,
    penalty: Literal['automatic', 'ridge'] = 'automatic',
    ridge: float = 1.0,
    box: str = '',
) -> Result:
    """Predicts a number as a weighted sum of the words and columns, by least squares."""

def polynomial_regression(
    tra: Data | None = None,
    *,
    max_degree: int = 2,
    box: str = '',
) -> Result:
    """Predicts a number as a sum of curves, one polynomial for each numeric column."""

def linear_svm(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    standardise: bool = True,
    C: float = 1.0,
    max_iterations: int = 1000,
    box: str = '',
) -> Result:
    """Parts each class from the rest by the widest straight margin. Also for numbers."""

def svm(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    standardise: bool = True,
    kernel_type: Literal['radial', 'exponential', 'polynomial', 'sigmoid', 'dot'] = 'radial',
    C: float = 1.0,
    gamma: float = 0.0,
    sigma: float = 1.0,
    power: float = 2.0,
    degree: int = 3,
    offset: float = 0.0,
    epsilon: float = 0.1,
    box: str = '',
) -> Result:
    """Parts the classes by the widest margin, in the space that a kernel makes. Also for
    numbers."""

def sgd(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    standardise: bool = True,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    loss: Literal['hinge', 'logistic', 'modified huber'] = 'hinge',
    penalty: Literal['L2', 'L1', 'elastic net'] = 'L2',
    alpha: float = 0.0,
    max_iterations: int = 1000,
    box: str = '',
) -> Result:
    """Learns a linear model row by row, by stochastic gradient descent. Also for numbers."""

def decision_tree(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    criterion: Literal['gini index', 'information gain'] = 'gini index',
    maximal_depth: int = 0,
    minimal_leaf_size: int = 2,
    pruning: Literal['automatic', 'by minimal gain'] = 'automatic',
    minimal_gain: float = 0.01,
    box: str = '',
) -> Result:
    """Learns a tree of yes-or-no questions, which people can read. Also for numbers."""

def random_forest(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    criterion: Literal['gini index', 'information gain'] = 'gini index',
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    number_of_trees: int = 100,
    maximal_depth: int = 0,
    minimal_leaf_size: int = 1,
    subset_ratio: float = 0.0,
    box: str = '',
) -> Result:
    """Averages many trees, each grown on a random draw of the rows and columns. Also for
    numbers."""

def gradient_boosted_trees(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    number_of_trees: int = 100,
    maximal_depth: int = 5,
    learning_rate: float = 0.1,
    min_rows: int = 10,
    box: str = '',
) -> Result:
    """Adds small trees one by one, each mending the errors of those before it. Also for
    numbers."""

def neural_net(
    tra: Data | None = None,
    *,
    balance_classes: bool = False,
    calibrate: bool = False,
    standardise: bool = True,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    hidden_layers: str = '64',
    training_cycles: int = 500,
    learning_rate: float = 0.01,
    alpha: float = 0.001,
    box: str = '',
) -> Result:
    """Learns layers of weighted sums, which can follow curves and interactions. Also for
    numbers."""

def ensemble(
    tra: Data | None = None,
    *,
    steps: Steps | None = None,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    method: Literal['vote', 'bagging', 'boosting', 'one against the rest', 'regression for each class'] = 'vote',
    iterations: int = 10,
    sample_ratio: float = 1.0,
    average_confidences: bool = True,
    box: str = '',
) -> Result:
    """Makes one model of many, from the learners that you put inside."""

def threshold(
    lab: Data | None = None,
    *,
    positive_class: str = '',
    choose: Literal['as given', 'least cost', 'best F'] = 'as given',
    threshold: float = 0.5,
    false_positive_cost: float = 1.0,
    false_negative_cost: float = 1.0,
    use_example_weights: bool = True,
    box: str = '',
) -> Result:
    """Predicts a class where its confidence lies above a threshold, and else the likeliest
    other."""

def extract_html(
    exa: Data | None = None,
    *,
    attribute: str = '',
    code: Literal['all', 'blocks', 'none'] = 'all',
    code_column: str = '',
    box: str = '',
) -> Result:
    """Turns a column of HTML into its prose, and puts the code into a column of its own."""

def count_labels(exa: Data | None = None, *, attribute: str = '', box: str = '') -> Result:
    """Counts the rows that have each label of a label set, the commonest first."""

def select_labels(
    exa: Data | None = None,
    *,
    attribute: str = '',
    keep: Literal['the commonest', 'enough to cover'] = 'the commonest',
    number_of_labels: int = 500,
    coverage: float = 0.9,
    box: str = '',
) -> Result:
    """Keeps the commonest labels of a label set, and takes the others out of its cells."""

def spread_labels(
    exa: Data | None = None,
    *,
    attribute: str = '',
    into: Literal['rows', 'columns', 'their number'] = 'rows',
    box: str = '',
) -> Result:
    """Gives each label of a label set a row or a column of its own, or counts each row's
    labels."""

def performance_tags(
    lab: Data | None = None,
    *,
    k: int = 3,
    main_criterion: Literal['micro_f1', 'macro_f1', 'example_f1', 'micro_precision', 'micro_recall', 'hamming_loss', 'subset_accuracy', 'precision_at_k'] = 'micro_f1',
    box: str = '',
) -> Result:
    """Compares predicted label sets with the true ones, in all and for each tag."""

def linear_tagger(
    tra: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    threshold: Literal['tuned for F1', 'tuned for each tag', 'fixed'] = 'tuned for F1',
    fixed_threshold: float = 0.5,
    at_least: int = 0,
    at_most: int = 0,
    C: float = 0.8,
    stacking: bool = True,
    tolerance: float = 0.02,
    least_weight: float = 0.04,
    box: str = '',
) -> Result:
    """Learns to give each row several tags, with a linear SVM for each tag. The first choice."""

def multi_label(
    tra: Data | None = None,
    *,
    steps: Steps | None = None,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    threshold: Literal['tuned for F1', 'tuned for each tag', 'fixed'] = 'tuned for F1',
    fixed_threshold: float = 0.5,
    at_least: int = 0,
    at_most: int = 0,
    method: Literal['binary relevance', 'classifier chain', 'label powerset'] = 'binary relevance',
    most_sets: int = 500,
    box: str = '',
) -> Result:
    """Predicts a label set with any ordinary learner, which you put inside."""

def ml_knn(
    tra: Data | None = None,
    *,
    measure_types: Literal['MixedMeasures', 'NominalMeasures', 'NumericalMeasures', 'BregmanDivergences', 'SetMeasures'] = 'MixedMeasures',
    mixed_measure: Literal['MixedEuclideanDistance'] = 'MixedEuclideanDistance',
    nominal_measure: Literal['NominalDistance', 'DiceSimilarity', 'JaccardSimilarity', 'KulczynskiSimilarity', 'RogersTanimotoSimilarity', 'RussellRaoSimilarity', 'SimpleMatchingSimilarity'] = 'NominalDistance',
    numerical_measure: Literal['EuclideanDistance', 'CamberraDistance', 'ChebychevDistance', 'CorrelationSimilarity', 'CosineSimilarity', 'DiceSimilarity', 'DynamicTimeWarpingDistance', 'InnerProductSimilarity', 'JaccardSimilarity', 'KernelEuclideanDistance', 'ManhattanDistance', 'MaxProductSimilarity', 'OverlapSimilarity'] = 'EuclideanDistance',
    divergence: Literal['GeneralizedIDivergence', 'ItakuraSaitoDistance', 'KLDivergence', 'LogarithmicLoss', 'LogisticLoss', 'MahalanobisDistance', 'SquaredEuclideanDistance', 'SquaredLoss'] = 'GeneralizedIDivergence',
    set_measure: Literal['JaccardSimilarity', 'DiceSimilarity', 'OverlapSimilarity'] = 'JaccardSimilarity',
    kernel_type: Literal['radial', 'dot', 'polynomial', 'sigmoid'] = 'radial',
    kernel_gamma: float = 1.0,
    kernel_degree: float = 3.0,
    kernel_a: float = 1.0,
    kernel_b: float = 0.0,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    threshold: Literal['tuned for F1', 'tuned for each tag', 'fixed'] = 'tuned for F1',
    fixed_threshold: float = 0.5,
    at_least: int = 0,
    at_most: int = 0,
    k: int = 10,
    smoothing: float = 1.0,
    box: str = '',
) -> Result:
    """Predicts a label set from the tags of the k most similar training rows, by any measure."""

def k_means(
    exa: Data | None = None,
    *,
    k: int = 5,
    find_k: bool = False,
    k_max: int = 60,
    centres: Literal['means', 'medoids'] = 'means',
    max_runs: int = 10,
    max_optimization_steps: int = 100,
    measure: Literal['automatic', 'Euclidean', 'cosine'] = 'automatic',
    standardise: bool = True,
    words_alone: bool = True,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    box: str = '',
) -> Result:
    """Divides the rows into k clusters, each around its centre."""

def dbscan(
    exa: Data | None = None,
    *,
    epsilon: float = 0.0,
    min_points: int = 5,
    measure: Literal['automatic', 'Euclidean', 'cosine'] = 'automatic',
    standardise: bool = True,
    words_alone: bool = True,
    box: str = '',
) -> Result:
    """Finds dense clusters of any shape and number, and calls the other rows noise."""

def agglomerative_clustering(
    exa: Data | None = None,
    *,
    stop_at: Literal['number of clusters', 'distance'] = 'number of clusters',
    number_of_clusters: int = 5,
    distance: float = 0.5,
    mode: Literal['automatic', 'Ward', 'AverageLink', 'CompleteLink', 'SingleLink'] = 'automatic',
    measure: Literal['automatic', 'Euclidean', 'cosine'] = 'automatic',
    standardise: bool = True,
    words_alone: bool = True,
    box: str = '',
) -> Result:
    """Starts with a cluster for each row, and merges the two nearest, again and again."""

def pca(
    exa: Data | None = None,
    *,
    dimensionality_reduction: Literal['automatic', 'fixed number', 'keep variance'] = 'automatic',
    number_of_components: int = 2,
    variance_threshold: float = 0.95,
    standardise: bool = True,
    words_alone: bool = True,
    box: str = '',
) -> Result:
    """Replaces the regular columns, or the words, by the directions in which the rows vary
    most."""

def svd(
    exa: Data | None = None,
    *,
    dimensionality_reduction: Literal['automatic', 'fixed number', 'keep percentage'] = 'automatic',
    dimensions: int = 100,
    percentage_threshold: float = 0.95,
    words_alone: bool = True,
    box: str = '',
) -> Result:
    """Replaces the words, or the regular columns, by their strongest singular vectors."""

def weight_columns(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    method: Literal['information gain', 'gain ratio', 'Gini index', 'chi-squared', 'correlation', 'relief', 'equal'] = 'information gain',
    number_of_neighbors: int = 10,
    sample_ratio: float = 1.0,
    squared_correlation: bool = False,
    word_values: bool = False,
    normalize_weights: bool = False,
    lightest_to_zero: bool = False,
    number_of_bins: int = 10,
    box: str = '',
) -> Result:
    """Gives each regular column and each word a weight for how much it tells about the label."""

def model_weights(
    mod: Data | None = None,
    *,
    normalize_weights: bool = False,
    box: str = '',
) -> Result:
    """Gives each column and word the weight that it has in a linear model, or in trees."""

def select_by_weights(
    exa: Data | None = None,
    wei: Data | None = None,
    *,
    weight_relation: Literal['top k', 'top p%', 'bottom k', 'bottom p%', 'all but top k', 'all but bottom k', 'greater equals', 'greater', 'less equals', 'less', 'equals'] = 'top k',
    k: int = 100,
    p: float = 0.5,
    weight: float = 0.0,
    use_absolute_weights: bool = True,
    deselect_unknown: bool = True,
    box: str = '',
) -> Result:
    """Keeps the regular columns and the words whose weights are heaviest, or pass a threshold."""

def optimize_selection(
    exa: Data | None = None,
    *,
    steps: Steps | None = None,
    direction: Literal['forward', 'backward'] = 'forward',
    most_steps: int = 10,
    speculative_rounds: int = 0,
    box: str = '',
) -> Result:
    """Finds the columns with which the validation inside it does best, one column at a time."""

def generate_tfidf(
    exa: Data | None = None,
    *,
    calculate_term_frequencies: bool = True,
    box: str = '',
) -> Result:
    """Turns counts that you already have, in numeric columns or words, into TF-IDF."""

def fp_growth(
    exa: Data | None = None,
    *,
    input_format: Literal['automatic', 'item list in a column', 'items in separate columns', 'items in dummy coded columns'] = 'automatic',
    item_separators: str = ',',
    trim_item_names: bool = True,
    positive_value: str = '',
    min_requirement: Literal['support', 'frequency'] = 'support',
    min_support: float = 0.05,
    min_frequency: int = 100,
    min_items_per_itemset: int = 1,
    max_items_per_itemset: int = 0,
    must_contain: Sequence[str] = [],
    max_number_of_itemsets: int = 1000000,
    find_min_number_of_itemsets: bool = False,
    min_number_of_itemsets: int = 100,
    max_number_of_retries: int = 15,
    requirement_decrease_factor: float = 0.9,
    box: str = '',
) -> Result:
    """Finds the sets of items, tags or words that often occur in the same row."""

def create_association_rules(
    ite: Data | None = None,
    *,
    criterion: Literal['confidence', 'lift', 'conviction', 'ps', 'gain', 'laplace'] = 'confidence',
    min_confidence: float = 0.8,
    min_criterion_value: float = 0.8,
    gain_theta: float = 2.0,
    laplace_k: float = 1.0,
    most_rules: int = 1000000,
    box: str = '',
) -> Result:
    """Makes rules of frequent item sets: rows that hold the premises tend to hold the
    conclusion."""

def correlation_matrix(
    exa: Data | None = None,
    *,
    attribute_filter_type: Literal['subset', 'single', 'all', 'regular_expression', 'value_type', 'no_missing_values', 'numeric_value_filter'] = 'all',
    attributes: Sequence[str] = [],
    attribute: str = '',
    regular_expression: str = '.*',
    except_regular_expression: str = '',
    value_type: Literal['any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'numeric',
    except_value_type: Literal['none', 'any', 'numeric', 'integer', 'real', 'nominal', 'polynominal', 'binominal', 'text', 'date_time', 'label_set'] = 'none',
    numeric_condition: str = '> 0',
    invert_selection: bool = False,
    include_special_attributes: bool = False,
    method: Literal['Pearson', 'Spearman'] = 'Pearson',
    squared_correlation: bool = False,
    normalize_weights: bool = False,
    box: str = '',
) -> Result:
    """Shows which columns or words rise and fall together, from −1 to 1."""

def detect_outliers(
    exa: Data | None = None,
    *,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    method: Literal['distance', 'local outlier factor', 'isolation forest'] = 'distance',
    number_of_neighbors: int = 10,
    up_to_neighbors: int = 0,
    number_of_trees: int = 100,
    adds: Literal['mark and score', 'mark', 'score'] = 'mark and score',
    number_of_outliers: int = 10,
    measure: Literal['automatic', 'Euclidean', 'cosine'] = 'automatic',
    standardise: bool = True,
    words_alone: bool = True,
    box: str = '',
) -> Result:
    """Scores how unusual each row is, and marks the most unusual."""

def cross_validation(
    exa: Data | None = None,
    *,
    steps: Steps | None = None,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    sampling_type: Literal['automatic', 'linear sampling', 'shuffled sampling', 'stratified sampling', 'every n-th row'] = 'automatic',
    folds: Literal['a number', 'one for each row', 'one for each value'] = 'a number',
    number_of_folds: int = 10,
    attribute: str = '',
    box: str = '',
) -> Result:
    """Measures how well a way of learning does on new rows, by testing on each fold in turn."""

def split_validation(
    exa: Data | None = None,
    *,
    steps: Steps | None = None,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    sampling_type: Literal['automatic', 'linear sampling', 'shuffled sampling', 'stratified sampling', 'every n-th row'] = 'automatic',
    split_ratio: float = 0.7,
    box: str = '',
) -> Result:
    """Measures how well a way of learning does, by training on one part and testing on the
    rest."""

def optimize_parameters(
    *inp: Data | None,
    steps: Steps | None = None,
    use_local_random_seed: bool = False,
    local_random_seed: int = 1992,
    parameters: Sequence[Any] | Mapping[str, Any] = [],
    search: Literal['grid', 'random'] = 'grid',
    trials: int = 20,
    box: str = '',
) -> Result:
    """Tries values for parameters of the boxes inside it, and gives the results of the best."""

def performance(
    lab: Data | None = None,
    per: Data | None = None,
    *,
    task: Literal['automatic', 'classes', 'two classes', 'numbers', 'clusters'] = 'automatic',
    main_criterion: Literal['first', 'accuracy', 'classification_error', 'kappa', 'weighted_mean_recall', 'weighted_mean_precision', 'spearman_rho', 'kendall_tau', 'absolute_error', 'relative_error', 'relative_error_lenient', 'relative_error_strict', 'normalized_absolute_error', 'root_mean_squared_error', 'root_relative_squared_error', 'squared_error', 'correlation', 'squared_correlation', 'cross-entropy', 'margin', 'soft_margin_loss', 'logistic_loss', 'AUC', 'AUC (optimistic)', 'AUC (pessimistic)', 'average_precision', 'precision', 'recall', 'f_measure', 'lift', 'fallout', 'sensitivity', 'specificity', 'youden', 'positive_predictive_value', 'negative_predictive_value', 'psep', 'true_positive', 'false_positive', 'true_negative', 'false_negative', 'r_squared', 'prediction_average', 'silhouette', 'davies_bouldin', 'within_centroid_distance', 'normalized_mutual_information', 'adjusted_rand_index', 'purity'] = 'first',
    usual_criteria: bool = True,
    positive_class: str = '',
    second_is_positive: bool = False,
    accuracy: bool = True,
    classification_error: bool = False,
    kappa: bool = False,
    weighted_mean_recall: bool = False,
    weighted_mean_precision: bool = False,
    AUC: bool = False,
    AUC_optimistic: bool = False,
    AUC_pessimistic: bool = False,
    average_precision: bool = False,
    precision: bool = False,
    recall: bool = False,
    f_measure: bool = False,
    lift: bool = False,
    fallout: bool = False,
    sensitivity: bool = False,
    specificity: bool = False,
    youden: bool = False,
    positive_predictive_value: bool = False,
    negative_predictive_value: bool = False,
    psep: bool = False,
    true_positive: bool = False,
    false_positive: bool = False,
    true_negative: bool = False,
    false_negative: bool = False,
    cross_entropy: bool = False,
    margin: bool = False,
    soft_margin_loss: bool = False,
    logistic_loss: bool = False,
    root_mean_squared_error: bool = False,
    squared_error: bool = False,
    absolute_error: bool = False,
    relative_error: bool = False,
    relative_error_lenient: bool = False,
    relative_error_strict: bool = False,
    normalized_absolute_error: bool = False,
    root_relative_squared_error: bool = False,
    correlation: bool = False,
    squared_correlation: bool = False,
    spearman_rho: bool = False,
    kendall_tau: bool = False,
    r_squared: bool = False,
    prediction_average: bool = False,
    silhouette: bool = False,
    davies_bouldin: bool = False,
    within_centroid_distance: bool = False,
    normalized_mutual_information: bool = False,
    adjusted_rand_index: bool = False,
    purity: bool = False,
    measure: Literal['automatic', 'Euclidean', 'cosine'] = 'automatic',
    standardise: bool = True,
    words_alone: bool = True,
    sample_size: int = 3000,
    class_weights: Sequence[Any] | Mapping[str, Any] = [],
    count_absent_classes: bool = False,
    use_example_weights: bool = True,
    skip_undefined_labels: bool = True,
    box: str = '',
) -> Result:
    """Measures how good predicted classes, predicted numbers or clusters are."""

def extract_performance(
    exa: Data | None = None,
    *,
    figure: Literal['mean', 'sum', 'min', 'max', 'variance', 'missing values', 'cell', 'rows', 'regular columns'] = 'mean',
    attribute: str = '',
    row: int = 1,
    less_is_better: bool = False,
    box: str = '',
) -> Result:
    """Makes a performance of a figure in a table, so that a validation or a search can go by
    it."""

def compare_results(
    exa: Data | None = None,
    *,
    columns: str = '',
    rows: str = '',
    value: str = '',
    repetition: str = '',
    significance_level: float = 0.05,
    better: Literal['automatic', 'higher', 'lower'] = 'automatic',
    box: str = '',
) -> Result:
    """Sums up repeated measurements as a grid of mean ± deviation."""

def compare_curves(
    *per: Data | None,
    curve: Literal['ROC', 'precision and recall', 'gains', 'lift'] = 'ROC',
    names: Sequence[str] = [],
    box: str = '',
) -> Result:
    """Draws the ROC, precision-recall, gains or lift curves of several performances in one
    chart."""

def chart(
    exa: Data | None = None,
    *,
    chart_type: Literal['histogram', 'bar', 'line', 'scatter', 'box', 'heat map', 'word cloud'] = 'histogram',
    x: str = '',
    y: Sequence[str] = [],
    aggregation: Literal['mean', 'sum'] = 'mean',
    series: str = '',
    panels: str = '',
    heading: str = '',
    bins: int = 30,
    most: int = 20,
    logarithmic: bool = False,
    box: str = '',
) -> Result:
    """Draws a table as a histogram, bars, lines, a scatter plot, boxes, a heat map or a word
    cloud."""

def subprocess(*inp: Data | None, steps: Steps | None = None, box: str = '') -> Result:
    """Holds a part of the process in one box, to keep the canvas tidy."""

def loop(
    *inp: Data | None,
    steps: Steps | None = None,
    over: Literal['count', 'values', 'values of a column', 'parameters', 'columns', 'files', 'items'] = 'count',
    number_of_iterations: int = 5,
    values: str | Sequence[Any] = '',
    attribute: str = '',
    only_matching_rows: bool = True,
    parameters: Sequence[Any] | Mapping[str, Any] = [],
    attributes: Sequence[str] = [],
    folder: str | PathLike[str] = '',
    file_pattern: str = '*',
    recursive: bool = False,
    macro: str = 'iteration',
    results: Literal['one table', 'collection', 'handed to the next round'] = 'one table',
    box: str = '',
) -> Result:
    """Runs the boxes inside it once for each number, value, column or file."""

def branch(
    *inp: Data | None,
    steps: Steps | None = None,
    condition_type: Literal['expression', 'enough rows', 'column exists', 'file exists', 'it works'] = 'expression',
    expression: str = 'true',
    fewest_rows: int = 1,
    attribute: str = '',
    file: str | PathLike[str] = '',
    box: str = '',
) -> Result:
    """Runs one of two parts of a process, as a condition says."""

def select_subprocess(
    *inp: Data | None,
    steps: Steps | None = None,
    select_which: int = 1,
    results_each: int = 1,
    box: str = '',
) -> Result:
    """Runs one of several alternatives, chosen by its number."""

def set_macro(
    *thr: Data | None,
    macro: str = 'name',
    is_calculated: bool = False,
    value: str = '',
    expression: str = '',
    box: str = '',
) -> Result:
    """Gives a macro a value, for the operators that run after this one."""

def extract_macro(
    exa: Data | None = None,
    *,
    macro: str = 'name',
    macro_type: Literal['rows', 'regular columns', 'cell', 'mean', 'median', 'sum', 'least', 'greatest', 'deviation', 'known values', 'missing values', 'distinct values'] = 'rows',
    attribute: str = '',
    row: int = 1,
    box: str = '',
) -> Result:
    """Puts a figure from a table into a macro: its size, a cell, or a statistic of a column."""

def remember(inp: Data | None = None, *, name: str = 'value', box: str = '') -> Result:
    """Keeps a value under a name, for a Recall that runs later, in any sub-process."""

def recall(*thr: Data | None, name: str = 'value', box: str = '') -> Result:
    """Gives what a Remember or a Log that ran earlier has kept under a name."""

def log(
    *thr: Data | None,
    name: str = 'log',
    entries: Sequence[Any] | Mapping[str, Any] = [],
    add_criteria: bool = True,
    box: str = '',
) -> Result:
    """Adds a row to a table each time that it runs. A Recall of its name gives that table."""

def execute_process(
    *inp: Data | None,
    file: str | PathLike[str] = '',
    set_macros: Sequence[Any] | Mapping[str, Any] = [],
    box: str = '',
) -> Result:
    """Runs another process file, Portwire's or RapidMiner's, as one box."""

def execute_python(
    *inp: Data | None,
    script: str = 'def rm_main(data):\n    # One DataFrame for each input.\n    return data\n',
    script_file: str | PathLike[str] = '',
    use_macros: bool = False,
    on_look: Literal['run it, unless it writes', 'run it', 'wait for Run'] = 'run it, unless it writes',
    box: str = '',
) -> Result:
    """Runs your Python function on tables."""
