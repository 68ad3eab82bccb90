// The part of RDKit that Sillage uses. `mod.rs` documents each function.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "rust/cxx.h"

namespace RDKit {
class RWMol;
}

namespace sillage {

enum class Topological : std::uint8_t;
struct Atom;
struct Bond;
struct Environment;
struct Highlight;
struct Join;
struct Ring;
struct Spelling;
struct Twist;

class Mol {
public:
  explicit Mol(std::unique_ptr<RDKit::RWMol> mol);
  ~Mol();

  rust::Vec<Atom> atoms() const;
  rust::Vec<Bond> bonds() const;
  rust::Vec<std::uint8_t> kekule_orders(rust::Slice<const Bond> bonds) const;
  Spelling spelling() const;
  std::uint8_t aromatic_rings() const;
  rust::String molfile() const;
  double weight() const;
  std::uint32_t unpaired_electrons() const;
  rust::Vec<Ring> rings() const;
  rust::Vec<Environment> environments(std::uint32_t radius) const;
  rust::Vec<std::uint32_t> maccs() const;
  rust::Vec<std::uint32_t> topological(Topological kind, rust::Slice<const Atom> atoms) const;
  std::uint32_t count(const Mol &query, std::uint32_t limit) const;
  rust::Vec<std::uint32_t> matches(const Mol &query, std::uint32_t limit, bool distinct) const;
  std::uint32_t size() const;
  rust::Vec<double> coordinates() const;
  rust::String svg(std::uint32_t width, std::uint32_t height,
                   rust::Slice<const Highlight> highlights) const;
  rust::String fragment(rust::Slice<const std::uint32_t> atoms,
                        rust::Slice<const Bond> bonds,
                        rust::Slice<const rust::String> symbols) const;

private:
  // Throws unless there is such an atom. RDKit reads past its arrays for one that there is not.
  void check_atom(std::uint32_t atom) const;

  std::unique_ptr<RDKit::RWMol> mol_;
};

double mass(std::uint8_t element, std::uint16_t isotope);
std::unique_ptr<Mol> from_smiles(rust::Str smiles);
std::unique_ptr<Mol> from_smarts(rust::Str smarts);
rust::String assemble(rust::Slice<const Atom> atoms, rust::Slice<const Join> bonds,
                      rust::Slice<const Twist> twists);
rust::String molfile_to_smiles(rust::Str molfile);
rust::String version();

// Silences RDKit and fixes its perception of stereochemistry. Whatever makes a molecule calls it first.
void configure();

// The order of each bond in a Kekulé form that depends only on the order of the atoms and bonds.
std::vector<std::uint8_t> kekule_form(const RDKit::RWMol &mol);

// A copy with coordinates. A double bond of a large ring is crossed unless they show its configuration.
RDKit::RWMol laid_out(const RDKit::RWMol &mol);

} // namespace sillage
