//! Lowers linear algebra. A matrix's registers are in column order.

use super::{Lowerer, Result, Value};
use crate::code::Register;
use crate::front::Instruction;
use crate::machine::math::Function::*;
use crate::types::Shape;
use spirv::Op;

/// How many rows a matrix has.
fn height(matrix: &Value) -> usize {
    match &matrix.ty.shape {
        Shape::Sequence { element, .. } => element.scalars.max(1) as usize,
        _ => 1,
    }
}

fn rows(matrix: &[Register], height: usize) -> Vec<Vec<Register>> {
    (0..height).map(|row| matrix.iter().skip(row).step_by(height).copied().collect()).collect()
}

/// A square matrix without one column and one row.
fn minor(matrix: &[Register], column: usize, row: usize) -> Vec<Register> {
    let size = matrix.len().isqrt();
    let kept = (0..matrix.len()).filter(|index| index / size != column && index % size != row);
    kept.map(|index| matrix[index]).collect()
}

impl Lowerer<'_> {
    /// Lowers the instruction if it is a product or a transpose.
    pub(super) fn matrix_operator(&mut self, it: Instruction) -> Result<Option<Vec<Register>>> {
        let left_height: fn(&Value) -> usize = match it.op {
            Op::Transpose => {
                let matrix = self.value(it.at(2))?;
                return Ok(Some(rows(&matrix.registers, height(&matrix)).concat()));
            }
            Op::Dot | Op::VectorTimesMatrix => |_| 1,
            Op::MatrixTimesVector | Op::MatrixTimesMatrix => height,
            Op::OuterProduct => |column| column.registers.len(),
            _ => return Ok(None),
        };
        let (left, right) = (self.value(it.at(2))?, self.value(it.at(3))?);
        let rows = rows(&left.registers, left_height(&left));
        let mut product = Vec::new();
        for column in right.registers.chunks(rows[0].len()) {
            product.extend(rows.iter().map(|row| self.dot(row, column)));
        }
        Ok(Some(product))
    }

    pub(super) fn determinant(&mut self, matrix: &[Register]) -> Register {
        if let [only] = matrix {
            return *only;
        }
        let size = matrix.len().isqrt();
        let cofactors: Vec<_> = (0..size).map(|row| self.cofactor(matrix, 0, row)).collect();
        self.dot(&matrix[..size], &cofactors)
    }

    fn cofactor(&mut self, matrix: &[Register], column: usize, row: usize) -> Register {
        let determinant = self.determinant(&minor(matrix, column, row));
        if (column + row).is_multiple_of(2) {
            determinant
        } else {
            self.math(NegateFloat, &[determinant])
        }
    }

    pub(super) fn inverse(&mut self, matrix: &[Register]) -> Vec<Register> {
        let size = matrix.len().isqrt();
        let determinant = self.determinant(matrix);
        let adjugate: Vec<_> = (0..matrix.len())
            .map(|index| self.cofactor(matrix, index % size, index / size))
            .collect();
        self.zip(Invert, &adjugate, &[determinant])
    }
}
