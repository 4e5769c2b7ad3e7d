# Preloaded with -M, this lets the unmodified ROUGE-1.5.5.pl run without modules from CPAN.
package StockPerl;
use strict;
use warnings;

$INC{$_} = __FILE__ for 'XML/DOM.pm', 'DB_File.pm';

# The script makes an XML parser even with -z, where it parses nothing.
sub XML::DOM::Parser::new { return bless {}, shift }

# The "database" is WordNet's plain lists: on each line a word, then its base forms.
sub DB_File::TIEHASH {
    my ($class, $path) = @_;
    open my $lists, '<', $path or return;
    return bless { map { (split)[0, 1] } <$lists> }, $class;
}
sub DB_File::EXISTS { return exists $_[0]{ $_[1] } }
sub DB_File::FETCH  { return $_[0]{ $_[1] } }

1;
